"""The forms of asynchronous copies and of barrier objects."""

from operands import register_bits
from patterns import forms


def until(test):
    """Repeats a test that sets p. It gives up in the end, so that no mistake can hang a GPU."""
    return (
        f"mov.u32 r, 0; again: {test}; add.u32 r, r, 1; setp.lt.and.u32 q, r, 1000, !p; "
        "@q bra again"
    )


def copy():
    words = "b64 " * 5
    fill = "st.global.v2.b64 [G], {a, b}; st.shared.v2.b64 [S], {c, e}"
    read = "ld.volatile.shared.v2.b64 {d, w}, [S]; mad.lo.u64 d, w, 3, d"
    wait = "cp.async.commit_group; cp.async.wait_group 0"
    sizes = (
        "<ca.shared.global [S+4], [G+8], 4|ca.shared::cta.global [S], [G+8], 8"
        "|cg.shared.global.L2::128B [S], [G], 16>"
    )
    yield forms(words, f"{fill}; cp.async.{sizes}; <{wait}|cp.async.wait_all>; {read}")
    part = "cvt.u32.u64 r, a; rem.u32 r, r, 17; setp.lt.u32 p, r, 8"
    yield forms(
        words,
        f"{fill}; {part}; cp.async.<ca|cg>.shared.global [S], [G], 16, <r|p|5|0>; {wait}; {read}",
    )
    policy = "createpolicy.fractional.L2::evict_first.b64 w"
    hinted = "cp.async.ca.shared.global.L2::cache_hint [S], [G], 8<|, 4>, w"
    yield forms(words, f"{fill}; {policy}; {hinted}; {wait}; {read}")

    fill += "; mbarrier.init.shared.b64 [S+16], 1"
    wait = (
        until("mbarrier.try_wait.parity.shared.b64 p, [S+16], 0")
        + "; mbarrier.inval.shared.b64 [S+16]"
    )
    arrive = "mbarrier.arrive.shared.b64 _, [S+16]"
    tracks = f"cp.async.mbarrier.arrive<.noinc.shared.b64 [S+16]|.shared.b64 [S+16]; {arrive}>"
    yield forms(words, f"{fill}; cp.async.cg.shared.global [S], [G], 16; {tracks}; {wait}; {read}")
    expect = (
        "<mbarrier.arrive.expect_tx.shared.b64 _, [S+16], 16"
        f"|mbarrier.expect_tx.shared.b64 [S+16], 16; {arrive}>"
    )
    bulk = (
        "cp.async.bulk.shared::<cluster|cta>.global.mbarrier::complete_tx::bytes [S], "
        "[G], 16, [S+16]"
    )
    yield forms(words, f"{fill}; fence.proxy.async; {expect}; {bulk}; {wait}; {read}")

    wait = "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0"
    read = read.replace("shared", "global").replace("[S]", "[G]")
    store = "async.bulk.global.shared::cta.bulk_group"
    updates = {
        "b32": "<and|or|xor>",
        "b64": "<and|or|xor>",
        "u32": "<add|inc|dec|min|max>",
        "s32": "<add|min|max>",
        "u64": "<add|min|max>",
        "s64": "<min|max>",
        "f16": "<add.noftz|min|max>",
        "bf16": "<add.noftz|min|max>",
        "f32": "add",
        "tame_f64": "add",
    }
    for kind, update in updates.items():
        t, bits = kind.removeprefix("tame_"), register_bits(kind)
        fill = "st.global.v2.b64 [G], {a, c}; st.shared.v2.b64 [S], {b, e}"
        if bits < 64:
            fill = "st.global.v4.b32 [G], {a, c, a, c}; st.shared.v4.b32 [S], {b, e, e, b}"
        operation = f"cp.reduce.{store}.{update}.{t}"
        if kind == "b64":
            operation = (
                f"cp.<{store}|reduce.{store}.and.b64|reduce.{store}.or.b64|reduce.{store}.xor.b64>"
            )
        kinds = "b64" + f" {kind}{'x2' if bits == 16 else ''}" * 4
        yield forms(kinds, f"{fill}; fence.proxy.async; {operation} [G], [S], 16; {wait}; {read}")


def barrier_object():
    """The barrier expects 1 to 4 arrivals. Each bit of d says whether a phase is complete."""
    start = "and.b32 a, a, 3; add.u32 r, a, 1; mbarrier.init.shared.b64 [S], r; mov.u32 d, 0"
    note = "shl.b32 d, d, 1; @p or.b32 d, d, 1"
    tests = [
        f"mbarrier.test_wait{what}; {note}"
        for what in (
            ".shared.b64 p, [S], w",
            ".parity.shared.b64 p, [S], 0",
            ".parity.shared.b64 p, [S], 1",
        )
    ]
    test, end = "; ".join(tests), "mbarrier.inval.shared.b64 [S]"
    arrive = "mbarrier.arrive.shared.b64 w, [S]"
    steps = [
        f"{arrive}; {test}; {arrive}; {test}; {arrive}",
        "mbarrier.arrive.release.cta.shared::cta.b64 w, [S], r",
        "cvta.shared.u64 w, S; mbarrier.arrive.b64 w, [w]",
        (
            f"setp.ne.u32 q, a, 0; @q mbarrier.arrive_drop.shared.b64 w, [S]; {arrive}; {test}; "
            f"{arrive}; {test}; {arrive}"
        ),
        (
            f"mbarrier.arrive.expect_tx.shared.b64 w, [S], 32; {test}; "
            f"mbarrier.complete_tx.shared.b64 [S], 16; {test}; "
            "mbarrier.complete_tx.shared.b64 [S], 16"
        ),
        (
            f"mbarrier.complete_tx.shared.b64 [S], 8; {arrive}; {test}; "
            "mbarrier.expect_tx.shared.b64 [S], 8"
        ),
    ]
    for step in steps:
        yield forms("b32 b32", f"{start}; {step}; {test}; {end}")
    start = "and.b32 a, a, 0xffff; add.u32 r, a, 9; mbarrier.init.shared.b64 [S], r"
    partly = "mbarrier.<arrive|arrive_drop>.noComplete.shared.b64 w, [S], 3"
    yield forms("b32 b32", f"{start}; {arrive}; {partly}; mbarrier.pending_count.b64 d, w; {end}")
