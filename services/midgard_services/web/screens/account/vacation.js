// Giving notice of a vacation, and ending one.
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { countdown, counted } from "../../core/words.js";
import { act, field, form, order, submitButton } from "../../ui/controls.js";
import { card, note } from "../../ui/parts.js";

export function vacationCard() {
  if (!game.rules.vacation || !game.me) return null;
  const { vacation, vacation_days_left: left } = game.me;
  return card(
    ["Vacation", h("small", `${counted(left, "day")} left`)],
    vacation ? booked(vacation) : booking(left),
  );
}

function booked({ away, days, until_ms }) {
  const question = () =>
    away && {
      heading: "Come back now?",
      content: `Your villages can be attacked again at once. Each day that has begun counts, and at least ${game.rules.vacation.least_days}.`,
      agree: "Come back",
    };
  return [
    h(
      "p",
      away
        ? `You are away for another ${countdown(until_ms)}.`
        : `Your ${counted(days, "day")} begin in ${countdown(until_ms)}.`,
    ),
    h(
      "div.actions",
      order(away ? "Come back" : "Take back the notice", "end_vacation", {}, { question }),
    ),
  ];
}

function booking(left) {
  const { notice_hours, least_days } = game.rules.vacation;
  const submit = ({ days }) =>
    act(
      "start_vacation",
      { days: Number(days) },
      {
        heading: `Go away for ${counted(Number(days), "day")}?`,
        content: `It begins in ${counted(notice_hours, "game hour")}, unless a hostile march is then on its way to or from you. Your offers and timed marches end, and your guests go home.`,
        agree: "Give notice",
      },
    );
  return [
    note(
      `While you are away, your villages and your hold stand still, and nobody can attack you. A vacation lasts at least ${counted(least_days, "game day")}.`,
    ),
    left >= least_days &&
      form(
        { class: "inline", submit },
        field("Days", "days", { type: "number", min: least_days, max: left }),
        submitButton("Give notice"),
      ),
  ];
}
