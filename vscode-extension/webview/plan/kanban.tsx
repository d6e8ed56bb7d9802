import type { PlanNode } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { SearchBox } from "../controls.tsx";
import { Card, titleOf, type Nodes } from "./card.tsx";

const laneOf: Record<PlanNode["state"], string> = { pending: "Waiting", ready: "Ready", running: "Running", failed: "Failed", verified: "Done", skipped: "Done" };
const inFlow = ["Waiting", "Ready", "Running", "Failed", "Done"];
/** Stacked, only the first lanes are in sight. */
const byUrgency = ["Failed", "Running", "Ready", "Waiting", "Done"];
const firstFew = 5;
const pageSize = 50;
const worthSearching = 15;

interface Props {
  nodes: Nodes;
  onOpen: (id?: string) => void;
}

/** It is hidden, and not removed, while a node is open, so that the person comes back to where they were. */
export function Kanban({ hidden, ...props }: Props & { hidden: boolean }): VNode {
  const [filter, setFilter] = useState("");
  const wide = useWide();
  const element = useRef<HTMLDivElement>(null);
  const focused = useRef<string>(undefined);
  // A card that changes lanes is a new element, and a node's page takes the focus with it when it closes.
  useLayoutEffect(() => {
    if (hidden || focused.current === undefined || !document.hasFocus() || document.activeElement !== document.body) return;
    element.current?.querySelector<HTMLElement>(`[data-node="${CSS.escape(focused.current)}"]`)?.focus();
  }, [hidden, props.nodes]);
  const wanted = filter.trim().toLowerCase();
  const matches = [...props.nodes].filter(([id, node]) => `${id} ${titleOf(node)}`.toLowerCase().includes(wanted)).map(([, node]) => node);
  return (
    <div
      ref={element}
      class="kanban"
      hidden={hidden}
      onKeyDown={moveFocus}
      onFocusIn={({ target }) => {
        focused.current = (target as HTMLElement).dataset.node;
      }}
      onFocusOut={({ target }) => {
        // The person has left the card, unless it has gone from under them.
        setTimeout(() => {
          if ((target as HTMLElement).checkVisibility() && !element.current?.contains(document.activeElement)) focused.current = undefined;
        });
      }}
    >
      {props.nodes.size > worthSearching && <SearchBox label="Filter nodes" placeholder="Filter nodes" onSearch={setFilter} />}
      <p class="muted small" role="status">{matches.length === 0 && "No node matches."}</p>
      <div class={wide ? "lanes wide" : "lanes"}>
        {(wide ? inFlow : byUrgency).map((name) => {
          const cards = matches.filter(({ state }) => laneOf[state] === name);
          // What was finished last is of most interest.
          return <Lane key={name} name={name} cards={name === "Done" ? cards.reverse() : cards} {...props} />;
        })}
      </div>
    </div>
  );
}

/** Not left to the style sheet, because the keyboard must follow the order of the lanes. */
function useWide(): boolean {
  const [query] = useState(() => matchMedia("(width >= 600px)"));
  const [wide, setWide] = useState(query.matches);
  useLayoutEffect(() => {
    const update = (): void => {
      setWide(query.matches);
    };
    query.addEventListener("change", update);
    return () => {
      query.removeEventListener("change", update);
    };
  }, []);
  return wide;
}

function Lane({ name, cards, ...props }: Props & { name: string; cards: PlanNode[] }): VNode {
  const [shown, setShown] = useState(firstFew);
  const more = Math.min(cards.length - shown, pageSize);
  return (
    <div class={cards.length > 0 ? "lane" : "lane empty"} role="group" aria-label={name}>
      <h3 class="small">{name} <span class="badge figure">{cards.length.toLocaleString()}</span></h3>
      <ul>{cards.slice(0, shown).map((node) => <Card key={node.id} node={node} {...props} />)}</ul>
      {more > 0 && (
        <button
          class="link small"
          onClick={() => {
            setShown(shown + more);
          }}
        >
          Show {more} more
        </button>
      )}
    </div>
  );
}

/** Up and down go through the cards, left and right to the next lane that has any. */
function moveFocus(event: KeyboardEvent): void {
  const card = (event.target as HTMLElement).closest<HTMLElement>(".card");
  const cards = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(".card")];
  if (!card) return;
  const at = cards.indexOf(card);
  const inOtherLane = (other: HTMLElement): boolean => other.closest("ul") !== card.closest("ul");
  const targets: Partial<Record<string, HTMLElement | null>> = {
    ArrowUp: cards[at - 1],
    ArrowDown: cards[at + 1],
    ArrowLeft: cards.slice(0, at).findLast(inOtherLane)?.closest("ul")?.querySelector(".card"),
    ArrowRight: cards.slice(at).find(inOtherLane),
  };
  if (event.key in targets) event.preventDefault();
  targets[event.key]?.focus();
}
