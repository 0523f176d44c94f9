"""A core as a chain of blocks, from the sample to the answer."""

from dataclasses import dataclass

from ..gateware.core import CorePlan


@dataclass(frozen=True)
class Block:
    title: str
    detail: str
    table: str = ""  # the stored data that feeds it


def blocks(core: CorePlan) -> list[Block]:
    model, settings = core.fixed.model, core.settings
    rows, lanes = f"{model.n_rows:,} rows", settings.get("lanes")
    if lanes is None:
        chain = [
            Block("Distances", f"all at once, {settings['datapath']}", f"{rows} as constants"),
            Block("Ranking", f"the {model.voters} nearest"),
        ]
    else:
        in_lanes = f"{lanes} lane{'s' * (lanes > 1)}, {settings['dsp']} DSP"
        chain = [
            Block("Distances", in_lanes, f"ROM: {rows}"),
            Block("Nearest lists", f"the {model.voters} nearest"),
        ]
    if "blocks" in settings:
        boxes = f"ROM: {settings['blocks']:,} boxes"
        index = [Block("Locator", "the first block"), Block("Box sweep", "skips far blocks", boxes)]
        chain = index + chain
    chain.append(Block("Vote", f"{len(model.classes):,} classes"))
    if core.timing.interval:
        chain.append(Block("Answer queue", "absorbs stalls"))
    return chain
