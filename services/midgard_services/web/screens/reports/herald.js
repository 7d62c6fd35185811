// Tells the player, on any screen, what has just happened to them, and what they have not read.
import { isSitting, link, onProblem, view } from "../../core/api.js";
import { knownAtlas } from "../../core/atlas.js";
import { game, on, villageOf } from "../../core/game.js";
import { every } from "../../core/pace.js";
import { noteLatest } from "../../core/unread.js";
import { coordinates, isolated, title, villageName } from "../../core/words.js";
import { toast } from "../../ui/toast.js";
import { headline, verdict } from "./headlines.js";

const POST_MS = 20_000;

const told = (tone) => (event) => [`${headline(event, knownAtlas()).words}.`, tone];

// Each gives the words and their tone, or nothing, from the event and the others of its record.
const NEWS = {
  building_changed: ({ building, level, village }, others) => {
    const where = game.villages.length > 1 ? ` in ${villageName(villageOf(village))}` : "";
    if (others.some(({ type }) => type === "battle_fought")) {
      return [`${title(building)}${where} was battered down to level ${level}.`, "alarm"];
    }
    return [`${title(building)}${where} now stands at level ${level}.`];
  },
  battle_fought: (event) => [
    `${verdict(event)} at ${coordinates(event)}. A report has come.`,
    verdict(event) === "Victory" ? "news" : "alarm",
  ],
  village_scouted: told("news"),
  hold_ended: told("news"),
  famine_struck: told("alarm"),
  store_overflowed: told("alarm"),
  march_thwarted: told("alarm"),
  timed_march_failed: told("alarm"),
  claim_failed: told("alarm"),
  oasis_lost: told("alarm"),
  village_lost: (event) => event.player === game.me.id && told("alarm")(event),
};

export function heraldNews() {
  on("record", ({ events }) => {
    const news = game.me ? events.map((event) => NEWS[event.type]?.(event, events)) : [];
    for (const [words, tone] of news.filter(Boolean)) toast(words, tone);
  });
  on("chat", ({ message }) => message.player_id !== game.me?.id && noteLatest("chat", message.id));
  let alliance = null;
  const look = () => {
    if (!game.me) return;
    heraldGains();
    heraldName();
    noteLatest("reports", game.lastReport);
    if (alliance !== game.me.alliance_id) catchUpOnChat(game.me.alliance_id);
    alliance = game.me.alliance_id;
  };
  on("change", look);
  look();
  // The stream tells of neither mail nor announcements.
  every(POST_MS, checkPost);
  checkPost();
}

async function checkPost() {
  const read = (path, query) => view(path, query).catch(onProblem(() => null));
  const [news, mail] = await Promise.all([
    read("/announcements"),
    game.me && !isSitting() && read("/mail", { limit: 1 }),
  ]);
  if (news) noteLatest("announcements", news.announcements[0]?.id ?? 0);
  if (mail) noteLatest("mail", mail.unread);
}

/** No report tells of a new village or oasis, so they are compared with those of the last visit. */
function heraldGains() {
  const gains = game.villages.flatMap((village) => [
    [`${village.id}`, `The village ${villageName(village)} is now yours.`],
    ...village.oases.map((oasis) => [
      coordinates(oasis),
      `The oasis at ${coordinates(oasis)} now belongs to ${villageName(village)}.`,
    ]),
  ]);
  const bookmark = `holdings ${link.world} ${game.me.id}`;
  const known = localStorage.getItem(bookmark)?.split("|");
  for (const [name, words] of gains) if (known && !known.includes(name)) toast(words);
  localStorage.setItem(bookmark, gains.map(([name]) => name).join("|"));
}

function heraldName() {
  const { id, name } = game.me;
  const bookmark = `name ${link.world} ${id}`;
  if ((localStorage.getItem(bookmark) ?? name) !== name)
    toast(`Staff have renamed you ${isolated(name)}. You log in as before.`, "alarm");
  localStorage.setItem(bookmark, name);
}

async function catchUpOnChat(alliance) {
  const chat = alliance && (await view(`/alliances/${alliance}/chat`).catch(onProblem(() => null)));
  noteLatest(
    "chat",
    chat?.messages?.findLast(({ player_id }) => player_id !== game.me?.id)?.id ?? 0,
  );
}
