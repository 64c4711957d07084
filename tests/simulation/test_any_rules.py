"""`simulate` under seeded random rule tables, from every turn of a campaign."""

from random import Random

import pytest

from rules.conquest import turn
from sheets_sync.rulesets.conquest.definition import RULE_SET
from sheets_sync.rulesets.conquest.forecast import conclude, pretend_results
from sheets_sync.rulesets.contract import Setup
from sheets_sync.rulesets.forecast import Sample
from sheets_sync.simulation import Scenario
from tests.rules.conquest.random_clubs import RandomClub


@pytest.mark.long
@pytest.mark.parametrize("seed", range(15))
def test_pretend_games_are_sound_and_every_run_has_one_result(seed):
    club = RandomClub(seed)
    while (state := club.campaign.state).phase != "finished":
        club.comings_and_goings()
        rows = club.rows()
        typed = club.campaign.inputs(*rows)
        inputs = typed.at(state.turn)
        if state.is_running and not state.live_challenges:
            games = pretend_results(state, inputs, 2, Random(seed))
            problems = turn.validate(state, inputs.with_rows(games))
            assert [problem.text for problem in problems if problem.is_error] == []

        setup = Setup(RULE_SET.default_settings() | vars(typed.settings), club.campaign.setup)
        turn_rows = typed.rows[len(club.campaign.setup) :]
        facts = Scenario("conquest", state, setup, turn_rows, 2, seed).facts(range(1))
        report = conclude(Sample(facts, 1, 2), state, inputs).report
        assert sum(side["times"] for side in report["sides"].values()) + facts["tie"] == 1
        club.campaign.close(*rows)
