# SPDX-License-Identifier: GPL-2.0
"""What the in-tree drivers are known to get wrong, and the guest tests that this fails."""

from collections.abc import Sequence
from dataclasses import dataclass

from lab.bench.board import AMPERE, CORESIGHT, EXT64, NARROW, PEM, POLLED, SPLIT, TAD

_CORESIGHT = (CORESIGHT, NARROW, POLLED, SPLIT, EXT64, AMPERE)


@dataclass(frozen=True)
class Fault:
    text: str
    devices: Sequence[str]
    tests: Sequence[str]  # globs


FAULTS = (
    Fault("TAD refuses an event that is opened enabled, as group members are", [TAD],
          ["count.opened_enabled", "multiplex.pinned_*", "group.full*", "group.software_member",
           "group.opens_on_a_busy_device", "together.bystander",
           "idle.disabled_events_touch_nothing"]),
    Fault("TAD drops the count so far whenever an event is restarted", [TAD],
          ["count.restart", "count.another_starts", "count.bystander", "sharing.two_users",
           "multiplex.*_too_many", "cpu.owner_goes_offline"]),
    Fault("a running event loses counts while another is scheduled", [PEM, *_CORESIGHT],
          ["*bystander"]),
    Fault("identical events take turns instead of sharing a counter", [TAD, *_CORESIGHT],
          ["sharing.twenty_users"]),
    Fault("the cycle counter has one user at a time", [AMPERE], ["sharing.two_users"]),
    Fault("CoreSight ignores config bits that it cannot program", _CORESIGHT,
          ["refusal.every_invalid_term"]),
    Fault("CoreSight writes its global gate even for disabled events", _CORESIGHT,
          ["idle.disabled_events_touch_nothing"]),
    Fault("CoreSight counts modulo the width, so a late interrupt loses a whole lap", [NARROW],
          ["overflow.each_counter", "overflow.all_at_once", "overflow.during_the_handler",
           "overflow.*_before_interrupt"]),
    Fault("CoreSight does not poll a narrow counter that has no interrupt", [POLLED],
          ["wrap.seen_by_a_poll"]),
    Fault("CoreSight takes a counter whose halves never agree for zero", [SPLIT],
          ["split.never_stable", "split.unstable_at_*"]),
    Fault("Ampere compares filters with an unfiltered leader's, or with unrelated events'",
          [AMPERE],
          ["filter.under_a_software_leader", "shared_filter.conflict_in_a_group",
           "shared_filter.open_ignores_what_runs", "shared_filter.cycles_never_conflict"]),
)
