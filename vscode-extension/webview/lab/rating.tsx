import type { RatePromptArgs } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../shared/text.ts";
import { ask } from "../bridge.ts";
import { Icon } from "../controls.tsx";

/** Buttons, since radios would train the weights on every value that an arrow key passes. */
export function Rating({ prompt, given }: { prompt: Omit<RatePromptArgs, "rating">; given?: number }): VNode {
  const [sent, setSent] = useState<{ rating?: number; busy?: boolean; error?: string }>({});
  const current = given ?? sent.rating ?? 0;

  async function rate(rating: number): Promise<void> {
    if (sent.busy || rating === current) return;
    setSent({ rating: current, busy: true });
    try {
      await ask("prompt/rate", { ...prompt, rating });
      setSent({ rating });
    } catch (error) {
      setSent({ rating: current, error: messageOf(error) });
    }
  }

  return (
    <div class="rating">
      <div class="stars" role="group" aria-label="How well did this prompt work?">
        {[1, 2, 3, 4, 5].map((rating) => (
          <button key={rating} aria-label={`${rating} of 5`} aria-pressed={rating === current} title={`${rating} of 5`} onClick={() => void rate(rating)}>
            {rating <= current ? <Icon name="star-full" tone="toned info" /> : <Icon name="star-empty" tone="muted" />}
          </button>
        ))}
      </div>
      <span class={sent.error ? "toned failed small" : "muted small"} role="status">{sent.error ?? (current ? "The gauge has learned." : "Did it work?")}</span>
    </div>
  );
}
