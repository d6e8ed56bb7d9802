import type { HTMLAttributes } from "preact";

declare module "preact" {
  namespace JSX {
    interface IntrinsicElements {
      "vscode-button": HTMLAttributes<HTMLElement> & { secondary?: boolean };
      "vscode-textfield": HTMLAttributes<HTMLInputElement> & { label: string; placeholder?: string; type?: string };
    }
  }
}
