package gauge

func chinese() language {
	return language{
		glue:                      `的 了 在 是 我 你 请 請 帮 幫 给 把 将 为 中 个 一个 这 这个 它 到 会 谢谢`,
		generic:                   `代码 代碼 函数 函數 文件 问题 功能 程序`,
		action:                    `修复 修復 修改 实现 實現 更新 优化 改进 重构`,
		action | adds:             `添加 增加 加上 加入 写 寫 编写`,
		action | creates:          `创建 建立 新建 生成`,
		action | definite:         `替换 删除 刪除 移除`,
		action | definite | moves: `重命名 改名 移动`,
		expected:                  `应 应该 应当 應該 必须 必須 期望 预期 需要 而不是 确保`,
		outcome:                   `返回 抛出 拋出 输出 打印 显示`,
		observed:                  `错误 錯誤 报错 失败 失敗 崩溃 异常 目前 现在 实际 无法`,
		condition:                 `当 时 時 如果 后 後 之前 因为`,
		limit:                     `最多 至少 只 不要 不能 不超过 保持`,
		check:                     `测试 測試 通过 验证`,
		shape:                     `格式 表格`,
		example:                   `例如 比如 示例`,
		edge:                      `空 无效`,
		vague:                     `一些 点 东西 随便 更好 好一点`,
		hedge:                     `也许 可能 大概`,
		joins:                     `和 并 并且 然后`,
		asks:                      `什么 为什么 怎么 如何`,
		coding:                    `代码 代碼 函数 函數`,
		creative:                  `诗 故事`,
		summarises:                `总结 摘要`,
		transforms:                `翻译 转换`,
		analyses:                  `分析 比较`,
	}
}

// Words of hiragana alone that are not listed are taken for grammar.
func japanese() language {
	return language{
		generic:                   `コード 関数 ファイル 問題 機能 バグ プログラム`,
		action:                    `修正 直し 実装 変更 改善`,
		action | adds:             `追加 書い`,
		action | creates:          `作成 作っ`,
		action | definite:         `置換 置き換え 削除`,
		action | definite | moves: `リネーム 改名 移動`,
		expected:                  `べき はず 期待 必要 ように ではなく 代わり`,
		outcome:                   `返す 返し 返る 投げ 送出 スロー 出力 表示`,
		observed:                  `エラー 失敗 例外 クラッシュ 現在 実際 落ち 間違`,
		condition:                 `場合 とき たら すると ると`,
		limit:                     `最大 以内 以上 以下 のみ だけ まで`,
		check:                     `テスト 通る 確認`,
		shape:                     `形式`,
		example:                   `例えば たとえば`,
		edge:                      `無効 不正`,
		vague:                     `何か なにか なんか 適当 いい感じ 良く`,
		hedge:                     `たぶん 多分 かも`,
		joins:                     `そして さらに`,
		asks:                      `なぜ どうして`,
		coding:                    `コード 関数 バグ`,
		summarises:                `要約`,
		transforms:                `翻訳 変換`,
	}
}

func korean() language {
	return language{
		glue:                      `을 를 이 가 은 는 에 에서 의 로 으로 해 줘 하고 하세요 주세요 합니다`,
		generic:                   `코드 함수 파일 문제 버그`,
		action:                    `수정 고쳐 구현 변경 개선`,
		action | adds:             `추가 작성`,
		action | creates:          `생성 만들`,
		action | definite:         `삭제 제거 교체`,
		action | definite | moves: `이동`,
		expected:                  `해야 어야 예상 기대 대신 도록`,
		outcome:                   `반환 발생 출력 던지`,
		observed:                  `오류 에러 실패 예외 현재`,
		condition:                 `때 경우 후 하면`,
		limit:                     `최대 최소 이내`,
		check:                     `테스트 통과`,
		example:                   `예를 예시`,
		vague:                     `좀 뭔가 아무 적당히`,
		hedge:                     `아마`,
		coding:                    `코드 함수 버그`,
	}
}
