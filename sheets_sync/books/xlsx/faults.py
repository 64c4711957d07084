"""What can be wrong inside a file. The book adds the file's name and makes it `Unusable`."""


class Refused(Exception):
    """The message carries on from the file's name, and ends with the remedy."""


class Damaged(Refused):
    def __init__(self, detail: str) -> None:
        super().__init__(
            f"is damaged ({detail}). Open it in Excel or LibreOffice and save it again, "
            "or go back to an earlier copy."
        )
