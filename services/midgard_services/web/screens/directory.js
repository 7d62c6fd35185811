// Every screen, by the section that it is listed under.
import { isSitting, link } from "../core/api.js";
import { game } from "../core/game.js";
import { showAccount } from "./account/screen.js";
import { showAlliance } from "./alliance/screen.js";
import { showFarms } from "./farms/screen.js";
import { showJoin, showLogin, showRecovery } from "./gate/screen.js";
import { showBuildings, showHelp, showUnits } from "./help/screen.js";
import { showHold } from "./hold/screen.js";
import { showMail } from "./mail/screen.js";
import { showMap } from "./map/screen.js";
import { showMarches } from "./marches/screen.js";
import { showMarket } from "./market/screen.js";
import { showNews } from "./news/screen.js";
import { showOverview } from "./overview/screen.js";
import { showPlayer } from "./player/screen.js";
import { showRankings } from "./rankings/screen.js";
import { showRecord } from "./record/screen.js";
import { showReports } from "./reports/screen.js";
import { showRounds } from "./rounds/screen.js";
import { showSearch } from "./search/screen.js";
import { showSend } from "./send/screen.js";
import { showSimulator } from "./simulator/screen.js";
import { showAnnouncing } from "./staff/announce.js";
import { showComplaints } from "./staff/complaints.js";
import { showHealth } from "./staff/health.js";
import { showModeration } from "./staff/moderate.js";
import { showRound } from "./staff/round.js";
import { showSql } from "./staff/sql.js";
import { isStaff } from "./staff/token.js";
import { showTraining } from "./training/screen.js";
import { showVillage } from "./village/screen.js";

const anyone = () => true;
const players = () => game.me;
const owners = () => game.me && !isSitting();

/**
 * A screen's `show` is a function of its `root`, its `query`, and a `signal` that aborts when it is
 * left. `admits` says who may open it, from its query, and is by default its section's. A screen
 * with no `label` gets no tab. `news` names the topics of `core/unread.js` that put a dot on it.
 */
export const SECTIONS = [
  { name: "Map", emblem: "map", admits: anyone, screens: { map: { show: showMap } } },
  {
    name: "Village",
    emblem: "hall",
    admits: players,
    screens: {
      village: { show: showVillage, label: "Village" },
      training: { show: showTraining, label: "Training" },
      market: { show: showMarket, label: "Market" },
      overview: { show: showOverview, label: "Overview" },
    },
  },
  {
    name: "Army",
    emblem: "swords",
    admits: players,
    screens: {
      marches: { show: showMarches, label: "Marches" },
      send: { show: showSend, label: "Send" },
      farms: { show: showFarms, label: "Farms" },
      simulator: { show: showSimulator, label: "Simulator" },
    },
  },
  {
    name: "Reports",
    emblem: "scroll",
    admits: players,
    screens: {
      reports: { show: showReports, label: "Reports", news: "reports" },
      mail: { show: showMail, label: "Mail", news: "mail", admits: owners },
    },
  },
  {
    name: "Alliance",
    emblem: "banner",
    admits: (query) => game.rules.alliances && (game.me || query.id),
    screens: { alliance: { show: showAlliance, news: "chat" } },
  },
  {
    name: "Hold",
    emblem: "tower",
    admits: () => owners() && game.rules.holds,
    screens: { hold: { show: showHold } },
  },
  {
    name: "World",
    emblem: "crown",
    admits: anyone,
    screens: {
      rankings: { show: showRankings, label: "Ranks" },
      search: { show: showSearch, label: "Search" },
      news: { show: showNews, label: "News" },
      rounds: { show: showRounds, label: "Rounds" },
      record: { show: showRecord, label: "Staff record" },
      player: { show: showPlayer, admits: (query) => game.me || query.id },
    },
  },
  {
    name: "Help",
    emblem: "help",
    admits: anyone,
    screens: {
      help: { show: showHelp, label: "Rules" },
      buildings: { show: showBuildings, label: "Buildings" },
      units: { show: showUnits, label: "Units" },
    },
  },
  {
    name: "Staff",
    emblem: "rune",
    admits: anyone,
    isListed: () => !game.me || isStaff(),
    screens: {
      complaints: { show: showComplaints, label: "Reported" },
      moderate: { show: showModeration, label: "Players" },
      announce: { show: showAnnouncing, label: "Announce" },
      round: { show: showRound, label: "Round" },
      sql: { show: showSql, label: "SQL" },
      health: { show: showHealth, label: "Health" },
    },
  },
  {
    name: "Account",
    admits: () => !game.me,
    isListed: () => false,
    screens: {
      join: { show: showJoin },
      login: { show: showLogin },
      account: { show: showAccount, admits: () => link.token },
      recover: { show: showRecovery },
    },
  },
];
