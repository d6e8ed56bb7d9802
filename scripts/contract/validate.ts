import { Ajv2020 } from "ajv/dist/2020.js";

const ajv = new Ajv2020({ allErrors: true, allowUnionTypes: true });

// Published result schemas are open, so that a later release may add keys. This release must send none that they lack.
function closed(schema) {
  return JSON.parse(JSON.stringify(schema), (_, node) => (node?.type === "object" ? { additionalProperties: false, ...node } : node));
}

/** The ways in which a value breaks a schema. */
export function violations(schema, value) {
  const validate = ajv.compile(closed(schema));
  return validate(value) ? [] : validate.errors.map((error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`);
}
