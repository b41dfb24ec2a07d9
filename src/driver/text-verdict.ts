import type { ElementDetail } from "../model/elements.js";
import { confirmedBy, type Verdict } from "../model/outcome.js";
import { quote } from "../model/text.js";

const SHOWN = 60;
const STANDS_FOR_CHILD = "\ufffc";

/** Editors on web pages store a space as a no-break space wherever an ordinary one would not show. */
const plain = (text: string): string => text.replaceAll("\u00a0", " ");

/** Whether `entered` replaced the selection of `before`, judging by the field as it is `now`. Pure. */
export function judgeText(before: ElementDetail, entered: string, now: ElementDetail | undefined): Verdict {
  if (!now || !before.text) return { effect: "unverifiable", why: "The field cannot be read back" };
  if (before.secret || now.secret) {
    return {
      effect: "unverifiable",
      why: "A password is never read",
    };
  }
  if (before.textCut || now.textCut) return { effect: "unverifiable", why: "The field holds too much to read back" };

  if ([before, now].some(({ value }) => value === undefined || value.includes(STANDS_FOR_CHILD))) {
    return { effect: "unverifiable", why: "The field keeps its text in the elements inside it; read the window" };
  }

  const was = plain(before.value ?? "");
  const is = plain(now.value ?? "");
  const text = plain(entered);
  const head = was.slice(0, before.text.start);
  const tail = was.slice(before.text.end);
  if (is === head + text + tail) {
    // Typing a selection's own text over it leaves the text as it was, but not the selection.
    const stillSelected = is === was && now.text?.start !== now.text?.end;
    if (stillSelected) return { effect: "unverifiable", why: "The selection already held that text" };
    return confirmedBy(`the field holds ${quote(is, SHOWN)}`);
  }
  if (is === was) return { effect: "suspected_noop", why: `The field still holds ${quote(is, SHOWN)}` };

  const why = `The field holds ${quote(is, SHOWN)}, which is not what was entered`;
  const arrived = is.slice(head.length, Math.max(head.length, is.length - tail.length));
  const isPrefix = arrived !== "" && is === head + arrived + tail && text.startsWith(arrived);
  return isPrefix ? { effect: "partial", deliveredCount: [...arrived].length, why } : { effect: "unverifiable", why };
}
