// Makes good and bad arguments from a tool's own input schema.

export const sampleText = "sample";

/** `known` holds the values that must be real, such as a session_id. */
export function goodArguments(schema, names, known) {
  return Object.fromEntries(names.map((name) => [name, known[name] ?? goodValue(schema.properties[name], known)]));
}

function goodValue(schema, known) {
  if (schema.enum) return schema.enum[0];
  if (schema.items) return [goodValue(schema.items, known)];
  if (schema.type === "object") return goodArguments(schema, Object.keys(schema.properties ?? {}), known);
  const value = { string: sampleText, number: 0.5, integer: 2, boolean: true }[schema.type];
  if (value === undefined) throw new Error(`cannot make a value for ${JSON.stringify(schema)}`);
  return value;
}

/** Each differs from `good` by one fault, in the parameter that it names. */
export function badArguments(schema, good) {
  const without = (name) => Object.fromEntries(Object.entries(good).filter(([key]) => key !== name));
  return [
    { name: "no_such_parameter", args: { ...good, no_such_parameter: 1 } },
    ...(schema.required ?? []).map((name) => ({ name, args: without(name) })),
    ...Object.entries(schema.properties).flatMap(([name, property]) =>
      badValues(property).map((value) => ({ name, args: { ...good, [name]: value } })),
    ),
  ];
}

function badValues(schema) {
  const values = [schema.type === "string" ? 7 : "7"];
  if (schema.enum) values.push("no_such_choice");
  if (schema.type === "integer") values.push(1.5);
  if (schema.items) values.push(...badValues(schema.items).map((item) => [item]));
  return values;
}
