import type { ElementDetail } from "../model/elements.js";
import { DriverError } from "../model/errors.js";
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
    before.secret || now.secret
      ? now.text?.length !== before.text?.length
      : before.textCut || judge(now).effect === "confirmed";
  return judge(await readBack(action, before, done));
}

/** A field that was never focused has its caret at the start, but what is typed into it belongs at the end. */
function withCaretToType(element: ElementDetail): ElementDetail {
  const { text } = element;
  return text?.end === 0 && !element.focused
    ? { ...element, text: { ...text, start: text.length, end: text.length } }
    : element;
}

/** Returns the field as it was just before the text went in. */
function enter(action: Action, element: ElementDetail | undefined, text: string): Promise<ElementDetail | undefined> {
  return action.route({ kind: "type", commits: COMMITS.test(text) }, element, async (method) => {
    if (element && method === "insert") {
      await action.act(element, { kind: "insert", text });
      return element;
    }
    if (element?.editable && element.facts.multiline && !element.facts.writableText && text.includes("\t")) {
      throw new DriverError(
        "invalid_arguments",
        `The ${nameOf(element)} takes text by keys, and Tab would leave it. Use spaces, or press_key.`,
      );
    }
    const focused = element && (await focusOn(action, element));
    await action.input({ kind: "text", text, intoField: focused?.editable === true });
    return focused;
  });
}

/** A field is often cleared or gone once Enter is pressed, so it is read back before that, and not sent off wrong. */
async function enterAndCommit(action: Action, field: ElementDetail, text: string): Promise<Verdict> {
  const split = text.search(COMMITS);
  const first = text.slice(0, split);
  const verdict = first ? await verifyText(action, (await enter(action, field, first)) ?? field, first) : undefined;
  if (verdict?.effect === "suspected_noop" || verdict?.effect === "partial") {
    return { ...verdict, why: `${verdict.why}, so neither Enter nor Tab was pressed` };
  }
  const now = first ? await action.context.backend.read(action.window, field, action.context.deadline) : field;
  if (!now) throw new DriverError("stale_element_token", `The ${nameOf(field)} went away while it was being typed in.`);
  await enter(action, await withTrueFocus(action, now), text.slice(split));
  const before = verdict?.effect === "confirmed" ? `Before Enter or Tab ${verdict.evidence.detail}; what` : "What";
  return windowVerdict(action, `${before} followed cannot be read back`);
}

export async function typeText(action: Action, text: string): Promise<Outcome> {
  await clickPoint(action);
  const addressed = action.target.element;
  const insertable = addressed?.facts.writableText && !COMMITS.test(text) && action.address.mode === "background";
  // Only the focus tells a caret that was put at the start from one that was never placed.
  const focusIsIrrelevant = insertable && (addressed.text?.end !== 0 || addressed.text.length === 0);
  const found = !addressed
    ? await focusedElement(action)
    : focusIsIrrelevant
      ? addressed
      : await withTrueFocus(action, addressed);
  const element = found && withCaretToType(found);
  const did = `Typed ${[...text].length} characters${element ? ` into ${nameOf(element)}` : ""}`;
  if (element?.editable && !element.facts.multiline && COMMITS.test(text)) {
    return action.outcome(did, await enterAndCommit(action, element, text));
  }
  const field = await enter(action, element, text);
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
