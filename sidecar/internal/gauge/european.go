package gauge

func spanish() language {
	return language{
		glue:                      `el la los las un una unos de del en con por para que es son está se lo al su mi me esto este esta favor gracias hola`,
		generic:                   `código función archivo problema programa`,
		action:                    `arregl* corrig* correg* implementa implementar haz hacer cambia cambiar actualiz* mejora mejorar`,
		action | adds:             `añad* agreg* escrib* escríb*`,
		action | creates:          `crea crear genera generar`,
		action | definite:         `reemplaz* sustitu* elimina eliminar borra borrar`,
		action | definite | moves: `renombr* mueve mover`,
		expected:                  `debe deben debería deberían espera esperado esperaba quiero en_lugar en_vez para_que`,
		outcome:                   `devuelv* devolver lanza lanzar imprim* muestra mostrar`,
		observed:                  `falla fallan fallo actualmente ahora excepción incorrect* no_funciona`,
		condition:                 `cuando si tras después antes porque`,
		limit:                     `solo sólo nunca siempre máximo mínimo al_menos sin`,
		check:                     `prueba pruebas pasa pasar pasen verific*`,
		example:                   `ejemplo`,
		edge:                      `vacío vacía nulo inválid*`,
		vague:                     `algo algún alguna cosa cosas mejor`,
		hedge:                     `quizá quizás tal_vez`,
		joins:                     `y además`,
		asks:                      `qué cómo cuál por_qué`,
		coding:                    `código función`,
		summarises:                `resumen resumir`,
		transforms:                `traduce convierte`,
		analyses:                  `analiza compara`,
	}
}

func portuguese() language {
	return language{
		glue:                      `o os um uma da das dos em na com ao é isso`,
		generic:                   `função arquivo ficheiro`,
		action:                    `corrij* consert* faça altere atualiz* melhore`,
		action | adds:             `adicion* escrev*`,
		action | creates:          `crie criar`,
		action | definite:         `substitua remova`,
		action | definite | moves: `renome* mova`,
		expected:                  `deve devem deveria em_vez`,
		outcome:                   `retorn* lança lance lançar`,
		observed:                  `falha falham erro atualmente exceção`,
		condition:                 `quando após depois`,
		limit:                     `apenas sempre sem`,
		check:                     `teste testes passar`,
		example:                   `exemplo`,
		edge:                      `vazio vazia`,
		vague:                     `algum alguma coisa melhor`,
		hedge:                     `talvez`,
	}
}

func french() language {
	return language{
		glue:                      `le les une du des dans avec pour est sont il elle ce cette ça à au moi merci`,
		generic:                   `fonction fichier`,
		action:                    `répare* implémente* modifie* améliore* fais`,
		action | adds:             `ajout* écri*`,
		action | creates:          `crée* génère*`,
		action | definite:         `remplace* supprime*`,
		action | definite | moves: `renomm* déplace*`,
		expected:                  `doit doivent devrait attendu au_lieu`,
		outcome:                   `renvoi* renvoy* retourne* lève lever affiche*`,
		observed:                  `échoue* erreur plante actuellement`,
		condition:                 `quand lorsque après avant`,
		limit:                     `seulement jamais toujours sans au_moins`,
		check:                     `passer vérifi*`,
		example:                   `exemple`, //nolint:misspell // French
		edge:                      `vide invalide`,
		vague:                     `quelque truc chose mieux`,
		hedge:                     `peut-être`,
		joins:                     `puis`,
	}
}

func german() language {
	return language{
		glue:                      `der die das den dem ein eine einen einem mit zu zum zur von im für auf aus bei ist sind wird ich mir wir nicht bitte danke hinzu`,
		generic:                   `funktion datei programm`,
		action:                    `beheb* reparier* korrigier* implementier* mach mache zeige zeigen änder* aktualisier* verbesser*`,
		action | adds:             `füge hinzufügen ergänz* schreib*`,
		action | creates:          `erstell* erzeug*`,
		action | definite:         `ersetz* entfern* lösch*`,
		action | definite | moves: `benenne umbenennen verschieb*`,
		expected:                  `soll sollte sollen sollten muss müssen erwart* statt anstatt stattdessen damit`,
		outcome:                   `zurück* liefer* wirf wirft werfen auslösen löse zeigt`,
		observed:                  `fehler* fehlschl* schlägt stürzt absturz derzeit aktuell falsch* ausnahme`,
		condition:                 `wenn falls nach nachdem bevor weil`,
		limit:                     `nur nie niemals immer ohne höchstens mindestens maximal`,
		check:                     `bestehen besteht prüf* grün`,
		example:                   `beispiel* z.b`,
		edge:                      `leer leere leeren leerer ungültig*`,
		vague:                     `etwas irgend* besser schöner sachen zeug`,
		hedge:                     `vielleicht eventuell`,
		joins:                     `und außerdem`,
		asks:                      `warum wie`,
		coding:                    `funktion`,
		summarises:                `zusammenfass* fasse`,
		transforms:                `übersetz* konvertier*`,
		analyses:                  `analysier* vergleich*`,
	}
}

func russian() language {
	return language{
		glue:                      `в во на с со к по из для от у о а но не это этот он она я мне мы что пожалуйста спасибо`,
		generic:                   `код кода функци* файл* проблем* программ* баг`,
		action:                    `исправ* почин* реализ* сдела* измени* обнови* улучш*`,
		action | adds:             `добав* напиш* написать`,
		action | creates:          `созда* сгенерир*`,
		action | definite:         `замени* удали* убери`,
		action | definite | moves: `переимен* перенес* перемест*`,
		expected:                  `долж* ожида* нужно надо вместо чтобы`,
		outcome:                   `возвращ* верни вернуть выбрас* выброс* броса* вывод* показыва*`,
		observed:                  `ошиб* пада* сейчас исключени* неверн* неправильн* не_работает`,
		condition:                 `когда если после перед при потому`,
		limit:                     `только никогда всегда без максимум минимум не_более`,
		check:                     `тест* проход* пройти провер*`,
		example:                   `например пример*`,
		edge:                      `пуст* некорректн*`,
		vague:                     `что-то что-нибудь как-то как-нибудь какой-нибудь какой-то немного лучше получше`,
		hedge:                     `возможно наверное может_быть`,
		joins:                     `и также затем`,
		asks:                      `почему как зачем`,
		coding:                    `код кода функци* баг`,
		summarises:                `резюмир* перескаж*`,
		transforms:                `переведи* преобраз*`,
		analyses:                  `проанализ* сравни*`,
	}
}
