"""Conquest's styles: eight campaigns to start from, each as tables of data."""

from sheets_sync.rulesets.conquest.styles.on_hexes import (
    ALLIANCES,
    ATTACKS,
    BANNERS,
    EMPIRES,
    EXPANSION,
)
from sheets_sync.rulesets.conquest.styles.on_territories import REALMS, TURF
from sheets_sync.rulesets.conquest.styles.saga import SAGA

STYLES = (EMPIRES, EXPANSION, ALLIANCES, ATTACKS, REALMS, TURF, BANNERS, SAGA)
