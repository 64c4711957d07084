import pytest


@pytest.fixture
def path(tmp_path):
    """Where the workbook goes, in a folder that holds nothing else."""
    (tmp_path / "club").mkdir()
    return tmp_path / "club" / "joura.xlsx"
