import type { ElementDetail } from "../model/elements.js";
import { describeChord, type KeyChord } from "../model/keys.js";
import type { Outcome, Verdict } from "../model/outcome.js";
import type { Action } from "./action.js";
import { clickPoint, focusedElement, focusOn, withTrueFocus } from "./focus.js";
import { nameOf } from "./rows.js";
import { judgeText } from "./text-verdict.js";
import { readBack, windowVerdict } from "./verify.js";

const COMMITS = /[\n\t]/;

export async function verifyText(action: Action, before: ElementDetail, entered: string): Promise<Verdict> {
  const judge = (now: ElementDetail | undefined): Verdict => judgeText(before, entered, now);
  // A password's text is never read, so its length is the only thing that there is to wait for.
  const done = (now: ElementDetail): boolean =>
    before.secret ? now.text?.length !== before.text?.length : before.textCut || judge(now).effect === "confirmed";
  return judge(await readBack(action, before, done));
}

/** A field that was never focused has its caret at the start, but what is typed into it belongs at the end. */
function withCaretToType(element: ElementDetail): ElementDetail {
  const { text } = element;
  return text?.end === 0 && !element.focused
    ? { ...element, text: { ...text, start: text.length, end: text.length } }
    : element;
}

export async function typeText(action: Action, text: string): Promise<Outcome> {
  await clickPoint(action);
  const addressed = action.target.element;
  const commits = COMMITS.test(text);
  const needsFocus = addressed && (!addressed.facts.writableText || commits || addressed.text?.end === 0);
  const found = addressed
    ? needsFocus
      ? await withTrueFocus(action, addressed)
      : addressed
    : await focusedElement(action);
  const element = found && withCaretToType(found);

  const field = await action.route({ kind: "type", commits }, element, async (method) => {
    if (element && method === "insert") {
      await action.act(element, { kind: "insert", text });
      return element;
    }
    const focused = element && (await focusOn(action, await withTrueFocus(action, element)));
    await action.input({ kind: "text", text, intoField: focused?.editable === true });
    return focused;
  });
  const did = `Typed ${[...text].length} characters${field ? ` into ${nameOf(field)}` : ""}`;
  if (field?.editable) return action.outcome(did, await verifyText(action, field, text));
  return action.outcome(did, { effect: "unverifiable", why: "The focus is not in a field that can be read back" });
}

export async function pressKeys(action: Action, chord: KeyChord): Promise<Outcome> {
  await clickPoint(action);
  const element = action.target.element && (await withTrueFocus(action, action.target.element));
  const commits = "name" in chord.key && ["enter", "kpenter", "tab"].includes(chord.key.name);
  await action.route({ kind: "key", commits }, element, async () => {
    if (element) await focusOn(action, element);
    await action.input({ kind: "keys", chord });
  });
  return action.outcome(
    `Pressed ${describeChord(chord)}${element ? ` in ${nameOf(element)}` : ""}`,
    await windowVerdict(action),
  );
}
