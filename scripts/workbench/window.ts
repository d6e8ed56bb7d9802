// One window of the workbench, driven as a person would.
import { chromium, type Browser, type Frame, type Locator, type Page } from "playwright-core";
import { setTimeout as delay } from "node:timers/promises";
import type { ViewId } from "../../vscode-extension/shared/messages.ts";
import type { Scratch } from "../support/scratch.ts";
import { chromiumPath } from "./server.ts";

/** On a busy machine, a start or a reload alone takes half of this. */
const patienceMs = 60_000;
const lateFoldersMs = 10_000;
const starts = 3;

export async function startBrowser(scratch: Scratch): Promise<Browser> {
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath: chromiumPath, args, env: scratch.home.env });
  scratch.beforeRemoval(() => browser.close());
  return browser;
}

/**
 * In a browser, VS Code now and then starts before it can read a workspace file, and shows no folder.
 * That is all that the suite tries again, and nothing of the extension's has a part in it.
 */
async function startWorkbench(page: Page, url: string, path?: string): Promise<void> {
  const query = path ? `${path.endsWith(".code-workspace") ? "workspace" : "folder"}=${encodeURIComponent(path)}` : "ew=true";
  const folders = page.locator(".explorer-folders-view");
  const noFolder = page.getByText(/You have not yet (added|opened) a folder/);
  for (let start = 1; start <= starts; start++) {
    await page.goto(`${url}?${query}`);
    if (!path) return;
    await folders.or(noFolder).first().waitFor();
    if (await folders.waitFor({ timeout: lateFoldersMs }).then(() => true, () => false)) return;
    console.warn(`VS Code showed no folder on start ${start} of ${starts}.`);
  }
  throw new Error(`VS Code cannot open ${path}`);
}

export class Window {
  private constructor(readonly page: Page) {}

  /** Opens a folder or a .code-workspace file, or else an empty window. */
  static async open(browser: Browser, url: string, path?: string, deviceScaleFactor = 1): Promise<Window> {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: "en-US", deviceScaleFactor });
    page.setDefaultTimeout(patienceMs);
    await startWorkbench(page, url, path);
    const window = new Window(page);
    await window.activityIcon.waitFor();
    return window;
  }

  get activityIcon(): Locator {
    return this.page.locator(".activitybar").getByRole("tab", { name: "PromptLoop" });
  }

  get statusItem(): Locator {
    return this.page.locator('[id="loopllm.loopllm.status"]');
  }

  get dialog(): Locator {
    return this.page.locator(".monaco-dialog-box");
  }

  get toasts(): Locator {
    return this.page.locator(".notifications-toasts");
  }

  /** The text of the active editor, or of both sides of a diff. */
  get editor(): Locator {
    return this.page.locator(".editor-group-container.active .editor-instance");
  }

  async status(label: string): Promise<void> {
    await this.statusItem.getByText(`PromptLoop: ${label}`, { exact: true }).waitFor();
  }

  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async quickOpen(typed: string, label = typed): Promise<void> {
    await this.shortcut("F1");
    await this.page.locator(".quick-input-widget input[type=text]").fill(typed);
    await this.pick(label);
  }

  /** A key that goes to a webview reaches the workbench late, or never. */
  async shortcut(key: string): Promise<void> {
    await this.page.evaluate("document.activeElement.blur(), focus()");
    await this.page.keyboard.press(key);
  }

  /** Gives the reason that an act asks for, and confirms it. */
  async giveReason(reason: string, action: string): Promise<void> {
    const box = this.page.getByPlaceholder(/^Why /);
    await box.fill(reason);
    await box.press("Enter");
    await this.answer(action);
  }

  async pick(label: string): Promise<void> {
    await this.page.locator(".quick-input-list .monaco-list-row").filter({ hasText: label }).first().click();
  }

  /** Ends a pick of many. */
  async pickOK(): Promise<void> {
    await this.page.locator(".quick-input-widget").getByRole("button", { name: "OK", exact: true }).click();
  }

  async answer(button: string): Promise<void> {
    await this.dialog.getByRole("button", { name: button, exact: true }).click();
  }

  async monitor(): Promise<Frame> {
    await this.command("PromptLoop: Show Loop Monitor");
    return this.view("loopllm.loopMonitor");
  }

  async lab(): Promise<Frame> {
    await this.command("PromptLoop: Show Prompt Lab");
    return this.view("loopllm.promptLab");
  }

  /** Opens or closes a view's section of the side bar. */
  async fold(title: string): Promise<void> {
    await this.page.getByRole("button", { name: `${title} Section` }).click({ position: { x: 10, y: 10 } });
  }

  async dashboard(): Promise<Frame> {
    await this.command("PromptLoop: Show Dashboard");
    return this.view("loopllm.dashboard");
  }

  /** Waits for the inner frame of a view that is showing. */
  async view(id: ViewId): Promise<Frame> {
    for (const deadline = Date.now() + patienceMs; Date.now() < deadline; ) {
      for (const frame of this.page.frames().filter((frame) => frame.parentFrame()?.parentFrame())) {
        if (await frame.locator(`body[data-view="${id}"] main > *`).count().catch(() => 0)) return frame;
      }
      await delay(100);
    }
    throw new Error(`${id} did not appear`);
  }

  /** Drags the side bar's edge. */
  async resizeSideBar(width: number): Promise<void> {
    const box = await this.page.locator(".part.sidebar").boundingBox();
    if (!box) throw new Error("the side bar is hidden");
    await this.page.mouse.move(box.x + box.width, box.y + 15);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, box.y + 15, { steps: 3 });
    await this.page.mouse.up();
  }
}
