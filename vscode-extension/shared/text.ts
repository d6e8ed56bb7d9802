/**
 * Keeps foreign text as text in notifications, prompts, picks and the status bar, which turn
 * `[label](command:id)` into a link and `$(name)` into an icon. A zero-width space breaks both.
 */
export function plain(text: string): string {
  return text.replace(/[\]$](?=\()/g, "$&\u200b");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
