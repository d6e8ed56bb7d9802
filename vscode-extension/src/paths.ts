import { isAbsolute, join, relative, resolve, sep } from "node:path";

/** A workspace folder as the editor spells it, and as git does, with its links resolved. */
export interface Spelling {
  shown: string;
  real: string;
}

export function contains(folder: string, path: string): boolean {
  const rest = relative(folder, path);
  return rest !== ".." && !rest.startsWith(`..${sep}`) && !isAbsolute(rest);
}

/** Where a verdict's path is for the editor, or nothing if it leaves the project. */
export function toEditor(root: string, folders: Spelling[], path: string): string | undefined {
  const real = resolve(root, path);
  if (!contains(root, real)) return undefined;
  const folder = folders.find((folder) => contains(folder.real, real));
  return folder ? join(folder.shown, relative(folder.real, real)) : real;
}

/** Where an editor's file is for the sidecar, or nothing if it is not in the project. */
export function fromEditor(root: string, folders: Spelling[], path: string): string | undefined {
  const folder = folders.find((folder) => contains(folder.shown, path));
  const real = folder ? join(folder.real, relative(folder.shown, path)) : path;
  return contains(root, real) ? join(root, relative(root, real)) : undefined;
}
