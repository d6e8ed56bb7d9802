// The part of JSON Schema that the Go generator writes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { projectRoot } from "../support/scratch.ts";

export interface Schema {
  type: string | string[];
  /** The name of the Go struct. */
  title?: string;
  description?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
}

export interface ToolSchemas {
  name: string;
  description: string;
  inputSchema: Schema;
  outputSchema: Schema;
}

export interface Field {
  name: string;
  schema: Schema;
  required: boolean;
}

export const schemaFolder = join(projectRoot, "shared-schema", "generated", "json");

export function readSchema(name: string): Schema {
  return JSON.parse(readFileSync(join(schemaFolder, `${name}.json`), "utf8")) as Schema;
}

export function schemaNames(): string[] {
  return readdirSync(schemaFolder).map((file) => file.replace(/\.json$/, "")).sort();
}

export function fields(struct: Schema): Field[] {
  return Object.entries(struct.properties ?? {}).map(([name, schema]) => ({ name, schema, required: struct.required?.includes(name) ?? false }));
}

/** Every struct in or below the schemas, once each. The first of a name wins. */
export function structs(schemas: Schema[], found = new Map<string, Schema>()): Map<string, Schema> {
  for (const schema of schemas) {
    if (schema.title && !found.has(schema.title)) found.set(schema.title, schema);
    const below = [schema.items, schema.additionalProperties, ...Object.values(schema.properties ?? {})];
    structs(below.filter((each) => typeof each === "object"), found);
  }
  return found;
}

/** Undoes Go's flattening of an embedded struct, so that its fields are not repeated. */
export function splitEmbedded(struct: Schema, base: Schema): { embeds: boolean; own: Field[] } {
  const own = fields(struct).filter((field) => !fields(base).some((inherited) => isDeepStrictEqual(field, inherited)));
  const embeds = struct.title !== base.title && own.length === fields(struct).length - fields(base).length;
  return { embeds, own: embeds ? own : fields(struct) };
}

/** A schema's type, as TypeScript writes it. */
export function typeName(schema: Schema): string {
  if (schema.title) return schema.title;
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return typeName(schema.items).includes("|") ? `(${typeName(schema.items)})[]` : `${typeName(schema.items)}[]`;
  if (schema.additionalProperties === true) return "Record<string, unknown>";
  if (schema.additionalProperties) return `Record<string, ${typeName(schema.additionalProperties)}>`;
  return [schema.type].flat().map((type) => (type === "integer" ? "number" : type)).join(" | ");
}
