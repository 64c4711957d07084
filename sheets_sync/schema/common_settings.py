"""The settings that every rule set has, and the tab that holds them."""

from msgspec import Struct

from rules.rows import DatedSetting
from sheets_sync.base import limits
from sheets_sync.schema import dates, kinds
from sheets_sync.schema.declarations import Column, Kind, Setting, TabSchema


class JobSettings(Struct, frozen=True, kw_only=True):
    """The settings for names, deadlines and mail, which the rules do not see."""

    campaign_name: str = ""
    first_deadline: str | None = None
    days_per_turn: int = 7
    time_zone: str = ""
    skip_deadlines: tuple[str, ...] = ()
    quorum_percent: float = 50
    reminder_hours: int = 24
    grace_hours: int = 0
    late_games: str = "count next"
    report_link: str = ""


RULES_HELP = "Which campaign this workbook plays. Fixed at set-up."
RULES = Setting("Rules", kinds.NAME, RULES_HELP, synonyms=("Rule set",))
SETTINGS = (
    Setting("Campaign name", kinds.text(80), "Shown on the map and in mail.", is_common=True),
    Setting(
        "Turns",
        kinds.whole(1, limits.TURNS),
        "How many turns the campaign lasts.",
        "G3",
        is_common=True,
        synonyms=("Number of turns",),
    ),
    Setting(
        "First deadline",
        Kind("a date, with or without a time", lambda value, _: dates.moment(value)),
        "When turn 1 ends, as 2027-01-10 20:00. Blank: a turn closes when you run campaign.",
        is_common=True,
    ),
    Setting(
        "Days per turn",
        kinds.whole(1, 366, {"day": 1, "d": 1, "week": 7, "wk": 7, "fortnight": 14}),
        "The days from one deadline to the next.",
        is_common=True,
    ),
    Setting(
        "Time zone",
        Kind("a region and city", lambda value, _: dates.time_zone(value)),
        "The clock that deadlines go by, such as Europe/London. Blank: the Google Sheet's, or the "
        "computer's, at set-up.",
        is_common=True,
    ),
    Setting(
        "Skip deadlines",
        Kind("a list of dates", lambda value, _: dates.days(value), as_text=True),
        "Dates on which no turn ends, such as holidays.",
        is_common=True,
    ),
    Setting(
        "Quorum percent",
        kinds.percent(),
        "A turn waits until this share of the players have played.",
        synonyms=("Quorum",),
    ),
    Setting(
        "Reminder hours",
        kinds.HOURS,
        "How long before a deadline the reminders go out. 0 for none.",
    ),
    Setting(
        "Grace hours",
        kinds.HOURS,
        "How long past its deadline a turn waits for a pairing that has not been reported.",
        "G7",
    ),
    Setting(
        "Late games",
        kinds.choice("count next", "lapse", count="count next", next="count next"),
        "What becomes of a game that is reported after its turn has closed.",
        "G9",
    ),
    Setting(
        "Report link",
        kinds.FORM_LINK,
        "A Google Form's pre-filled link, with TURN, PLAYER, OPPONENT and WINNER as its answers. "
        "Players then report a game with one tap.",
        synonyms=("Form link",),
        cosmetic=True,
    ),
    Setting(
        "Table dice", kinds.YES_NO, "Whether dice typed by people are used.", "D2", is_ruling=True
    ),
    Setting(
        "Different words",
        kinds.WORDS,
        "Words that look like a slip for another and are meant, with commas between. To drop a "
        "stock or feature that is no longer in the rules, add gold: gone.",
    ),
)
FROM_TURN = Column(
    "From turn",
    kinds.OPTIONAL_TURN,
    "To change a rule later on, add a second row for it, and type here the turn from which the "
    "new Value holds.",
    width=85,
)
SETTINGS_TAB = TabSchema(
    "Settings",
    DatedSetting,
    "One setting a row. A blank Value means the default.",
    (
        Column(
            "Setting",
            kinds.NAME,
            "The setting's name. Leave it as it is.",
            ("Name", "Option", "Key", "Parameter"),
            required=True,
            width=230,
        ),
        Column(
            "Value", kinds.NAME, "Change this. Blank means the default.", required=True, width=150
        ),
        FROM_TURN,
    ),
    remarks=("Default", "What it does", "Rule"),
)
