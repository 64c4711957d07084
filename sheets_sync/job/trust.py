"""Whether the Record is the one that was last written, and is signed with this secret."""

from rules.dice import closing_key, key_hash
from sheets_sync.base import secrets
from sheets_sync.base.errors import NeedsMending, Unusable
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.job.closing import Keys
from sheets_sync.record.entries import Override


class Distrusted(NeedsMending):
    """The Record has failed its check, so nothing is written."""

    def __init__(self, campaign: Campaign, fault: str) -> None:
        copy = campaign.folder.backups / campaign.folder.last_seen().copy
        restore = "Restore the workbook from your own latest mail, or from its version history"
        if copy.is_file():
            restore = f"Restore the backup {copy}"
        remedy = (
            f"{restore}, and enter again any rows typed since. To go on with the Record as it is, "
            "which everyone will see in the Log: `campaign run BOOK --accept-record`."
        )
        self.campaign, self.problem = campaign, campaign.record_error(fault, remedy)
        super().__init__(self.problem.line)


def _record_fault(campaign: Campaign, secret: bytes | None) -> str:
    """What is wrong with the Record, if anything. Only the right secret checks its signature."""
    record, last_seen = campaign.record, campaign.folder.last_seen()
    if record.damage:
        return record.damage_in_words
    if secret and record.knows_secret(secret) and not record.is_signed_by(secret):
        return "The Record has been edited: its signature does not match."
    if last_seen.digest and last_seen.digest not in record.digests:
        return (
            "The Record is older than the one that this computer last wrote here, or is another "
            "campaign's. Someone may have saved a stale copy over the workbook."
        )
    return ""


def require_sound(campaign: Campaign, secret: bytes | None) -> None:
    """Refuse a Record that a run would refuse."""
    if fault := _record_fault(campaign, secret):
        raise Distrusted(campaign, fault)


def require_whole(campaign: Campaign) -> None:
    """Refuse a damaged Record. Commands that only show the campaign take any other copy."""
    if campaign.record.damage:
        raise Distrusted(campaign, campaign.record.damage_in_words)


def missing_secret(campaign: Campaign, secret: bytes | None) -> str:
    """Why this secret will not do for the campaign. Empty if it will."""
    record = campaign.record
    if not (record.entries and record.secret_mark) or (secret and record.knows_secret(secret)):
        return ""
    return (
        "This computer lacks the secret that this campaign was signed with. "
        f"{secrets.how_to_get(record.knows_secret)} If it is lost, go on with "
        "`campaign run BOOK --new-secret`, which everyone will see in the Log."
    )


def trusted(
    campaign: Campaign, now: int, *, accept_record: bool = False, new_secret: bool = False
) -> tuple[Campaign, bytes]:
    """The campaign, with an entry for each check that the organiser overrode, and the secret."""
    secret = secrets.find(campaign.record.knows_secret)
    fault = _record_fault(campaign, secret)
    wrong_secret = missing_secret(campaign, secret)
    if fault and not accept_record:
        raise Distrusted(campaign, fault)
    if wrong_secret and not new_secret:
        raise Unusable(wrong_secret)
    secret = secret or _fitting_the_keys(campaign) or secrets.for_a_new_campaign()
    secrets.back_up()
    if wrong_secret:  # so that this very run can sign new buttons
        secrets.keep(secret)

    state, texts = campaign.state, []
    if fault:
        texts.append(f"the organiser went on with a Record that failed its check. {fault}")
    promised = campaign.history.key_hashes.get(state.turn) if state.is_running else None
    actual = key_hash(Keys(campaign.history, secret).of(state.turn)) if promised else None
    if promised != actual:
        texts.append(
            "the organiser went on with a new secret. This turn's key is a new one; the old one "
            f"had the SHA-256 {promised}."
        )
    elif wrong_secret:
        texts.append("the organiser went on with a new secret.")
    if wrong_secret and campaign.history.replies:
        texts[-1] += " This turn's orders by mail are lost, and earlier letters cannot be answered."
    for text in texts:
        campaign = campaign.after(
            Override(turn=state.turn, at=now, text=text, key_hash=actual), secret
        )
    return campaign, secret


def _fitting_the_keys(campaign: Campaign) -> bytes | None:
    """The secret that gave the latest key to be promised, for a Record that has lost its seal."""
    history = campaign.history
    if campaign.record.secret_mark or not history.key_hashes:
        return None
    turn, promised = max(history.key_hashes.items())
    return secrets.find(lambda each: key_hash(closing_key(each, history.salt, turn)) == promised)
