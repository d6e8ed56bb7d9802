// The pieces that views are made of.
import "@vscode-elements/elements/dist/vscode-button/index.js";
import "@vscode-elements/elements/dist/vscode-textfield/index.js";
import type { Board } from "@loopllm/shared-schema";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { lights } from "../shared/looks.ts";
import { run } from "./bridge.ts";

interface Parent {
  children?: ComponentChildren;
}

/** A codicon, named as in the status bar. Without a label it is decoration. */
export function Icon({ name, tone = "", label }: { name: string; tone?: string; label?: string }): VNode {
  const classes = `codicon codicon-${name.replace("~", " codicon-modifier-")} ${tone}`;
  return label ? <span class={classes} role="img" aria-label={label} title={label} /> : <span class={classes} aria-hidden="true" />;
}

export function LightIcon({ light, labelled }: { light: Board["light"]; labelled?: boolean }): VNode {
  const { icon, label } = lights[light];
  return <Icon name={icon} tone={`toned ${light}`} label={labelled ? label : undefined} />;
}

export function Button({ children, ...props }: Parent & { secondary?: boolean; onClick: () => void }): VNode {
  return <vscode-button {...props}>{children}</vscode-button>;
}

/** Fills a view that has nothing else to show. Its children offer the next step. */
export function Welcome({ icon, title, text, alert, children }: Parent & { icon: string; title: string; text: string; alert?: boolean }): VNode {
  return (
    <section class="welcome" role={alert ? "alert" : undefined}>
      <Icon name={icon} />
      <h2>{title}</h2>
      <p class="muted">{text}</p>
      {children}
    </section>
  );
}

export function Notice({ tone, title, text, children }: Parent & { tone: "error" | "warning" | "info"; title: string; text: string }): VNode {
  return (
    <section class={`notice ${tone}`} role={tone === "info" ? "status" : "alert"}>
      <Icon name={tone} tone="toned" />
      <h2>{title}</h2>
      <p>{text}</p>
      <div class="actions">{children}</div>
    </section>
  );
}

export function QueryFailed({ what, error }: { what: string; error: string }): VNode {
  return (
    <Notice tone="error" title={`Cannot read ${what}`} text={error}>
      <Button secondary onClick={run("refreshStats", {})}>Try again</Button>
    </Notice>
  );
}

/** Follows `open` until the person opens or closes it. Its children exist only while it is open. */
export function Disclosure({ header, open: suggested, children }: Parent & { header: ComponentChildren; open: boolean }): VNode {
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? suggested;
  return (
    <>
      <button
        class="row disclosure"
        aria-expanded={open}
        onClick={() => {
          choose(!open);
        }}
        onKeyDown={({ key }) => {
          if (key === "ArrowLeft" || key === "ArrowRight") choose(key === "ArrowRight");
        }}
      >
        <Icon name={open ? "chevron-down" : "chevron-right"} />
        {header}
      </button>
      {open && children}
    </>
  );
}

export function Meter({ value, tone }: { value: number; tone: string }): VNode {
  return <span class="meter"><span class={tone} style={{ width: `${value * 100}%` }} /></span>;
}

export function SearchBox({ label, placeholder, onSearch }: { label: string; placeholder: string; onSearch: (text: string) => void }): VNode {
  return (
    <vscode-textfield
      label={label}
      placeholder={placeholder}
      onInput={({ currentTarget }) => {
        onSearch(currentTarget.value);
      }}
    >
      <span slot="content-before"><Icon name="search" /></span>
    </vscode-textfield>
  );
}

const clampedLength = 240;

/** Foreign text of any length, cut short until the person asks for it all. */
export function LongText({ text }: { text: string }): VNode {
  const [whole, setWhole] = useState(false);
  const short = text.slice(0, clampedLength).split("\n").slice(0, 5).join("\n");
  const toggle = (): void => {
    setWhole(!whole);
  };
  if (short === text) return <p class="foreign">{text}</p>;
  return (
    <p class="foreign">
      {whole ? text : `${short.trimEnd()}…`}{" "}
      <button class="link" aria-expanded={whole} onClick={toggle}>{whole ? "Less" : "More"}</button>
    </p>
  );
}
