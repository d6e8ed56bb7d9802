// Rows of evidence, and lists of them.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "./format.ts";

const firstFew = 5;

interface RowProps {
  icon: VNode;
  title?: string;
  aside?: string;
  detail?: string;
  hint?: string;
  onClick?: () => void;
}

export function Row({ icon, title, aside, detail, hint, onClick }: RowProps): VNode {
  const content = (
    <>
      {icon}
      <span class="grow">
        {title && <span class="title">{title}</span>} {aside && <span class="aside muted small">{aside}</span>}
        {detail && <span class="detail muted small">{detail}</span>}
      </span>
    </>
  );
  return onClick ? <button class="row" title={hint} onClick={onClick}>{content}</button> : <div class="row" title={hint ?? detail}>{content}</div>;
}

/** The first few items of a list, and a way to the rest. */
export function Some({ noun, children }: { noun: string; children: ComponentChildren[] }): VNode {
  const [all, setAll] = useState(false);
  const showAll = (): void => {
    setAll(true);
  };
  if (all || children.length <= firstFew) return <>{children}</>;
  return (
    <>
      {children.slice(0, firstFew)}
      <li class="more"><button class="link" onClick={showAll}>Show {count(children.length - firstFew, `more ${noun}`)}</button></li>
    </>
  );
}
