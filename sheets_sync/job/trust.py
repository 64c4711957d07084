"""Whether the Record is the one that was last written, and is signed with this secret."""

from rules.dice import closing_key, key_hash
from rules.problems import Source
from sheets_sync.base import secrets
from sheets_sync.base.errors import NeedsMending, Unusable
from sheets_sync.books.own_tabs import RECORD
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.job.closing import Closer
from sheets_sync.record.entries import Override


class Distrusted(NeedsMending):
    """The Record has failed its check, so nothing is written."""

    def __init__(self, campaign: Campaign) -> None:
        copy = campaign.folder.backups / campaign.folder.last_seen().copy
        restore = "Restore the workbook from your own latest mail, or from its version history"
        if copy.is_file():
            restore = f"Restore the backup {copy}"
        remedy = (
            f"{restore}, and enter again any rows typed since. To go on with the Record as it is, "
            "which everyone will see in the Log: `campaign run BOOK --accept-record`."
        )
        source = Source(campaign.own_tabs.titles[RECORD], 1)
        self.campaign, self.problem = campaign, source.error("", _record_fault(campaign), remedy)
        super().__init__(self.problem.line)


def _record_fault(campaign: Campaign) -> str:
    """What is wrong with the Record, if anything. Only the right secret checks its signature."""
    record, last_seen = campaign.record, campaign.folder.last_seen()
    if record.damage:
        return record.damage_in_words
    if campaign.secret and not record.is_signed_by(campaign.secret):
        return "The Record has been edited: its signature does not match."
    if last_seen.digest and last_seen.digest not in record.digests:
        return (
            "The Record is older than the one that this computer last wrote here, or is another "
            "campaign's. Someone may have saved a stale copy over the workbook."
        )
    return ""


def require_sound(campaign: Campaign) -> None:
    """Refuse a Record that a run would refuse."""
    if _record_fault(campaign):
        raise Distrusted(campaign)


def require_whole(campaign: Campaign) -> None:
    """Refuse a damaged Record. Commands that only show the campaign take any other copy."""
    if campaign.record.damage:
        raise Distrusted(campaign)


def missing_secret(campaign: Campaign) -> str:
    """What to say if this computer lacks the campaign's secret. Otherwise empty."""
    if campaign.secret or not (campaign.record.entries and campaign.record.secret_mark):
        return ""
    return (
        "This computer lacks the secret that this campaign was signed with. "
        f"{secrets.how_to_get(campaign.record.knows_secret)} If it is lost, go on with "
        "`campaign run BOOK --new-secret`, which everyone will see in the Log."
    )


def trusted(
    campaign: Campaign, now: int, *, accept_record: bool, new_secret: bool
) -> tuple[Campaign, bytes]:
    """The campaign, with an entry for each check that the organiser overrode, and the secret."""
    fault, lack = _record_fault(campaign), missing_secret(campaign)
    if fault and not accept_record:
        raise Distrusted(campaign)
    if lack and not new_secret:
        raise Unusable(lack)
    secret = secrets.find(campaign.record.knows_secret) or _fitting_the_keys(campaign)
    secret = secret or secrets.for_a_new_campaign()
    secrets.back_up()
    if lack:  # so that this very run can sign new buttons
        secrets.keep(secret)

    history, state = campaign.history, campaign.state
    promised = history.key_hashes.get(state.turn) if state.is_running else None
    actual = key_hash(Closer(campaign, secret).key_of(state.turn)) if promised else None
    texts = [f"a Record that failed its check. {fault}"] if fault else []
    if promised != actual:
        old = f"the old one had the SHA-256 {promised}"
        texts.append(f"a new secret. This turn's key is a new one; {old}.")
    elif lack:
        texts.append("a new secret.")
    if lack and history.replies:
        texts[-1] += " This turn's orders by mail are lost, and earlier letters cannot be answered."
    for text in texts:
        told = f"the organiser went on with {text}"
        override = Override(turn=state.turn, at=now, text=told, key_hash=actual)
        campaign = campaign.after(override, secret)
    return campaign, secret


def _fitting_the_keys(campaign: Campaign) -> bytes | None:
    """The secret that gave the latest key to be promised, for a Record that has lost its seal."""
    history = campaign.history
    if campaign.record.secret_mark or not history.key_hashes:
        return None
    turn, promised = max(history.key_hashes.items())
    return secrets.find(lambda each: key_hash(closing_key(each, history.salt, turn)) == promised)
