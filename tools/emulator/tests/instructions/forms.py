"""The instruction forms that are tested, as PTX. See patterns.py."""

import itertools

from asynchronous import barrier_object, copy
from fusion import fusion
from operands import register_bits
from patterns import Form, forms, uniform

INTEGERS = ("u16", "u32", "u64", "s16", "s32", "s64")
ALL_INTEGERS = ("u8", "s8", *INTEGERS)
BITS = ("b16", "b32", "b64")
ROUND = "<.rn|.rz|.rm|.rp>"
WHOLE = "<.rni|.rzi|.rmi|.rpi>"
ORDERED = "eq|ne|lt|le|gt|ge"
COMPARE = f"<{ORDERED}|equ|neu|ltu|leu|gtu|geu|num|nan>"


def integer():
    for t in INTEGERS:
        yield uniform(t, 2, "<add|sub|mul.lo|mul.hi|div|rem|min|max>")
        yield uniform(t, 3, "<mad.lo|mad.hi|sad>")
        if t[0] == "s":
            yield uniform(t, 1, "<abs|neg>")
        if register_bits(t) < 64:
            wide = f"{t[0]}{2 * register_bits(t)}"
            yield forms(f"{wide} {t} {t}", f"mul.wide.{t} d, a, b")
            yield forms(f"{wide} {t} {t} {wide}", f"mad.wide.{t} d, a, b, c")
    yield uniform("s32", 2, "<add|sub>.sat")
    yield uniform("s32", 3, "<mad|mad24>.hi.sat")
    for t in ("u32", "s32"):
        yield uniform(t, 2, "mul24.<lo|hi>")
        yield uniform(t, 3, "mad24.<lo|hi>")
    yield uniform("s32", 2, "<min|max>.relu")
    yield uniform("u16x2", 2, "<add|min|max>")
    yield uniform("s16x2", 2, "<add|min|max|min.relu|max.relu>")
    yield forms("u32 u32 u32 u32", "<dp4a|dp2a.lo|dp2a.hi>.<u32|s32>.<u32|s32> d, a, b, c")
    for t in ("u32", "s32", "u64", "s64"):
        kinds = f"{t} " * 5
        yield forms(kinds, f"<add|sub>.cc.{t} d, a, b; <addc|subc>.{t} d, c, e")
        yield forms(kinds, f"mad.<lo|hi>.cc.{t} d, a, b, c; madc.<lo|hi>.{t} d, d, a, e")
        for step in (f"addc.cc.{t} d, a, b", f"madc.<lo|hi>.cc.{t} d, a, b, c"):
            yield forms(kinds, f"add.cc.{t} d, c, e; {step}; addc.{t} d, d, 0")
        yield forms(kinds, f"sub.cc.{t} d, c, e; subc.cc.{t} d, a, b; subc.{t} d, d, 0")


def bits():
    for t in (*BITS, "pred"):
        yield uniform(t, 2, "<and|or|xor>")
        yield uniform(t, 1, "<not|mov>")
    for t in BITS:
        yield uniform(t, 1, "cnot")
        yield forms(f"{t} {t} count", f"shl.{t} d, a, b")
    for t in BITS + INTEGERS:
        yield forms(f"{t} {t} count", f"shr.{t} d, a, b")
    for t in ("b32", "b64"):
        yield uniform(t, 1, "brev")
        yield forms(f"u32 {t}", f"<popc|clz>.{t} d, a")
        yield forms(f"{t} count count {t} {t}", f"bfi.{t} d, c, e, a, b")
    for t in ("u32", "s32", "u64", "s64"):
        yield forms(f"u32 {t}", f"bfind<|.shiftamt>.{t} d, a")
        yield forms(f"{t} count count {t}", f"bfe.{t} d, c, a, b")
    words = "b32 b32 b32 b32"
    yield forms(words, "lop3.b32 d, a, b, c, <0|0x1a|0x80|0x96|0xca|0xe8|0xff>")
    for logic in ("and", "or"):
        text = f"lop3.{logic}.b32 r|d, a, b, c, 0x80, e"
        yield [Form(text, "pred", ("b32", "b32", "b32", "pred"))]
    yield forms(words, "prmt.b32<|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16> d, a, b, c")
    yield forms("b32 b32 b32 count", "shf.<l|r>.<wrap|clamp>.b32 d, a, b, c")
    yield forms("b32 count count", "bmsk.<wrap|clamp>.b32 d, a, b")
    yield forms("b32 b32 count", "szext.<wrap|clamp>.<u32|s32> d, a, b")
    yield forms(
        "b32 b32 count count",
        "and.b32 b, b, 31; rem.u32 c, c, 19; sub.s32 c, c, 9; fns.b32 d, a, b, c",
    )


def video():
    words = "b32 b32 b32 b32"
    types = "<.u32.u32.u32|.s32.s32.s32|.u32.s32.u32|.s32.u32.s32>"
    # An H100 has no instructions for the scalar forms, and the code that stands in for them departs
    # from the manual in several: unsigned .sat, .min and .max, vmad's .sat and unsigned shifts, and
    # most merges. The emulator follows the manual there, so those forms are not compared.
    scalar = "<vadd|vsub|vabsdiff|vmin|vmax>"
    yield forms("b32 b32 b32", f"{scalar}{types} d, a, b")
    yield forms("b32 b32 b32", f"{scalar}<.s32.s32.s32|.s32.u32.s32>.sat d, a, b")
    yield forms(words, "<vadd|vabsdiff|vmin|vmax>.u32.u32.u32.sat d.b1, a.b2, b.h1, c")
    yield forms(words, f"{scalar}.s32.s32.s32.<add|min|max> d, a.h1, b.b0, c")
    yield forms("b32 b32 count", "<vshl|vshr>.<u32|s32>.<u32|s32>.u32<|.sat>.<clamp|wrap> d, a, b")
    signed = "<.s32.s32.s32|.u32.s32.u32|.s32.u32.s32>"
    yield forms(words, f"vmad{signed}<|.po><|.sat><|.shr7|.shr15> d, a.h0, b.h1, c")
    negations = "<a, b, c|-a, b, c|a, b, -c|-a, -b, c>"
    yield forms(words, f"vmad{types} d, {negations}")
    yield forms(words, f"vmad.s32.s32.s32.sat d, {negations}")
    yield forms("b32 b32 b32", f"vset.<u32.u32|s32.u32>.<{ORDERED}> d, a, b")
    yield forms(words, "vset.s32.s32.lt<.add d| d.b2>, a.b1, b.h1, c")
    packed = "<vadd|vsub|vavrg|vabsdiff|vmin|vmax>"
    yield forms(words, f"{packed}<2|4>{types}<|.sat|.add> d, a, b, c")
    yield forms(words, f"vset<2|4>.<u32.u32|s32.s32>.<{ORDERED}><|.add> d, a, b, c")
    yield forms(words, "vsub2.s32.s32.u32<.sat|.add> d.<h0|h1|h10>, a.h02, b.h13, c")
    yield forms(words, "vsub4.s32.s32.u32<.sat|.add> d.<b0|b31|b210>, a.b0527, b.b3614, c")


def floating():
    yield uniform("f32", 2, f"<add|sub|mul>{ROUND}<|.ftz><|.sat>")
    yield uniform("f32", 3, f"fma{ROUND}<|.ftz><|.sat>")
    yield uniform("f32", 2, f"div{ROUND}<|.ftz>")
    yield uniform("f32", 1, f"<rcp|sqrt>{ROUND}<|.ftz>")
    yield uniform("f32", 2, "<min|max>.ftz")
    yield uniform("f32", 1, "<abs|neg>.ftz")
    yield uniform("f64", 2, f"<add|sub|mul|div>{ROUND}")
    yield uniform("f64", 3, f"fma{ROUND}")
    yield uniform("f64", 1, f"<rcp|sqrt>{ROUND}")
    for t in ("f32", "f64"):
        yield uniform(t, 1, "<abs|neg>")
        yield uniform(t, 2, "<add|sub|mul|min|max|copysign>")
        yield uniform(t, 3, "mad.rn")
        yield forms(
            f"pred {t}", f"testp.<finite|infinite|number|notanumber|normal|subnormal>.{t} d, a"
        )
    for t in ("f16", "f16x2"):
        yield uniform(t, 2, "<add|sub|mul><|.ftz><|.sat>")
        yield uniform(t, 3, "fma.rn<|.ftz><|.sat>")
        yield uniform(t, 1, "<abs|neg><|.ftz>")
        yield uniform(t, 3, "fma.rn<|.ftz>.relu")
        yield uniform(t, 2, "<min|max><|.ftz><|.NaN><|.xorsign.abs>")
    yield uniform("f32", 2, "<min|max><|.ftz><.NaN|.xorsign.abs|.NaN.xorsign.abs>")
    for t in ("bf16", "bf16x2"):
        yield uniform(t, 2, "<add|sub|mul>")
        yield uniform(t, 3, "fma.rn<|.relu>")
        yield uniform(t, 1, "<abs|neg>")
        yield uniform(t, 2, "<min|max><|.NaN><|.xorsign.abs>")


def approximate():
    yield uniform("f32", 1, "<rcp|sqrt|rsqrt|sin|cos|lg2|ex2>.approx<|.ftz>")
    yield uniform("f32", 2, "div.<approx|full><|.ftz>")
    yield uniform("f32", 1, "tanh.approx")
    yield uniform("f64", 1, "<rcp.approx.ftz|rsqrt.approx|rsqrt.approx.ftz>")
    for t in ("f16", "f16x2"):
        yield uniform(t, 1, "<ex2|tanh>.approx")
        yield uniform("b" + t, 1, "<ex2.approx.ftz|tanh.approx>")


def comparison():
    for t in BITS + INTEGERS:
        tests = {"b": "eq|ne", "s": ORDERED, "u": f"{ORDERED}|lo|ls|hi|hs"}[t[0]]
        yield forms(f"pred {t} {t}", f"setp.<{tests}>.{t} d, a, b")
    for t in ("f16", "f32", "f64"):
        yield forms(f"pred {t} {t}", f"setp.{COMPARE}{'' if t == 'f64' else '<|.ftz>'}.{t} d, a, b")
    for t in ("s32", "u64", "f32", "f64"):
        yield forms(f"b32 {t} {t}", f"set.<lt|ne>.<u32|s32|f32>.{t} d, a, b")
        yield forms(f"b32 {t} {t} pred", f"set.ge.<and|or|xor>.u32.{t} d, a, b, <c|!c>")
    for t in ("s32", "f16", "f32"):
        yield forms(f"f16 {t} {t}", f"set.<le|ne>.f16.{t} d, a, b")
    yield forms("b16 f16 f16", "set.<gt|equ><|.ftz>.<u16|s16>.f16 d, a, b")
    yield forms("b32 f16 f16", "set.<gt|equ>.<u32|s32>.f16 d, a, b")
    yield forms("b32 f16x2 f16x2", "set.<lt|geu|eq><|.ftz>.<f16x2|u32>.f16x2 d, a, b")
    yield forms("pred bf16 bf16", f"setp.{COMPARE}.bf16 d, a, b")
    for t in ("s32", "f16", "f32"):
        yield forms(f"bf16 {t} {t}", f"set.le.bf16.{t} d, a, b")
    yield forms("b16 bf16 bf16", "set.<gt|nan>.<u16|bf16>.bf16 d, a, b")
    yield forms("b32 bf16 bf16", "set.equ.u32.bf16 d, a, b")
    yield forms("b32 bf16x2 bf16x2", "set.<lt|geu|nan>.<bf16x2|u32>.bf16x2 d, a, b")
    for t in ("s32", "f32", "f16x2", "bf16x2"):
        both = "selp.u32 d, 1, 0, p; @q add.u32 d, d, 2"
        yield [Form(f"setp.lt.{t} p|q, a, b; {both}", "u32", (t, t))]
        for logic in ("and", "or", "xor"):
            yield [Form(f"setp.lt.{logic}.{t} p|q, a, b, !c; {both}", "u32", (t, t, "pred"))]
    for t in ("b16", "s32", "u64", "f32", "f64"):
        yield forms(f"{t} {t} {t} pred", f"selp.{t} d, a, b, c")
        yield forms(f"{t} {t} {t} s32", f"slct.{t}.s32 d, a, b, c")
        yield forms(f"{t} {t} {t} f32", f"slct<|.ftz>.{t}.f32 d, a, b, c")


def holds_all_of(to, source):
    to_bits, source_bits = int(to[1:]), int(source[1:])
    return to_bits >= source_bits if to[0] == source[0] else to[0] == "s" and to_bits > source_bits


def conversion():
    for to, source in itertools.product(ALL_INTEGERS, repeat=2):
        saturation = "" if holds_all_of(to, source) else "<|.sat>"
        yield forms(f"{to} {source}", f"cvt{saturation}.{to}.{source} d, a")
    for whole, real in itertools.product(ALL_INTEGERS, ("f16", "f32", "f64")):
        yield forms(f"{real} {whole}", f"cvt{ROUND}.{real}.{whole} d, a")
        yield forms(f"{whole} {real}", f"cvt{WHOLE}.{whole}.{real} d, a")
    yield forms("f32 s32", "cvt.rn.sat.f32.s32 d, a")
    yield forms("s32 f32", f"cvt{WHOLE}.ftz<|.sat>.s32.f32 d, a")
    yield forms("b32 b32", "cvt.<s32|u32>.<s8|u8|s16|u16> d, a")
    yield forms("b32 b32", "cvt<|.sat>.<s8|u8|s16|u16>.s32 d, a")
    yield forms("b32 f32", "cvt.rzi.<s8|u8|s16|u16>.f32 d, a")
    for to, source in itertools.product(("f16", "f32", "f64"), repeat=2):
        rounding = "<|" + WHOLE[1:] if to == source else ROUND if to < source else ""
        flush = "<|.ftz>" if "f32" in (to, source) else ""
        yield forms(f"{to} {source}", f"cvt{rounding}{flush}<|.sat>.{to}.{source} d, a")
    yield forms("b32 s32 s32", "cvt.pack.sat.<u16|s16>.s32 d, a, b")
    yield forms("b32 s32 s32 b32", "cvt.pack.sat.<u8|s8|u4|s4|u2|s2>.s32.b32 d, a, b, c")


def small_float_conversion():
    for whole in INTEGERS:
        yield forms(f"bf16 {whole}", f"cvt{ROUND}.bf16.{whole} d, a")
        yield forms(f"{whole} bf16", f"cvt{WHOLE}.{whole}.bf16 d, a")
    yield forms("b16 bf16", ".reg .b8 x; cvt.rzi.<s8|u8>.bf16 x, a; cvt.u16.u8 d, x")
    for real in ("f16", "f32", "f64"):
        yield forms(f"bf16 {real}", f"cvt{ROUND}.bf16.{real} d, a")
    yield forms("bf16 bf16", f"cvt{WHOLE}.bf16.bf16 d, a")
    yield forms("f16 bf16", f"cvt{ROUND}.f16.bf16 d, a")
    yield forms("f32 bf16", "cvt<|.ftz>.f32.bf16 d, a")
    yield forms("f64 bf16", "cvt.f64.bf16 d, a")
    for t in ("f16", "bf16"):
        yield forms(f"{t} f32", f"cvt.<rn|rz><.relu|.satfinite|.relu.satfinite>.{t}.f32 d, a")
        yield forms("b32 f32 f32", f"cvt.<rn|rz><|.relu><|.satfinite>.{t}x2.f32 d, a, b")
    yield forms("b32 f32", "cvt.<rna|rna.satfinite|rn|rz|rn.relu|rz.relu>.tf32.f32 d, a")
    for t in ("e4m3x2", "e5m2x2"):
        yield forms("b16 f32 f32", f"cvt.rn.satfinite<|.relu>.{t}.f32 d, a, b")
        yield forms("b16 f16x2", f"cvt.rn.satfinite<|.relu>.{t}.f16x2 d, a")
        yield forms("b32 bytes", f"cvt.rn<|.relu>.f16x2.{t} d, a")


def movement():
    yield forms("b32 b16 b16", "mov.b32 d, {a, b}")
    yield forms("b64 b32 b32", "mov.b64 d, {a, b}")
    yield forms("b64 b16 b16 b16 b16", "mov.b64 d, {a, b, c, e}")
    yield forms("b16 b32", "mov.b32 <{d, h}|{h, d}|{_, d}>, a")
    yield forms("b32 b64", "mov.b64 <{d, r}|{r, d}|{d, _}>, a")
    yield forms("b16 b64", "mov.b64 <{_, d, h, _}|{h, _, _, d}>, a")
    # A guard leaves the other lanes' results as they were.
    for t in ("u16", "u32", "u64", "f32", "f64"):
        yield forms(f"{t} {t} {t} pred", f"mov.b{t[1:]} d, a; @<c|!c> max.{t} d, d, b")
    yield forms("pred u32 u32 pred pred", "mov.pred d, e; @c setp.lt.u32 d, a, b")
    for space, at in (("global", "G"), ("shared", "S"), ("local", "L")):
        fill = f"st.{space}.v2.b64 [{at}], {{a, b}}"
        for kind in BITS:
            narrower = "|".join(t for t in ALL_INTEGERS if int(t[1:]) <= register_bits(kind))
            yield forms(f"{kind} b64 b64", f"{fill}; ld.{space}.<{narrower}> d, [{at}+8]")
        store = f"st.{space}.<u8 [{at}+3]|u16 [{at}+6]|u32 [{at}+4]>, c"
        yield forms("b64 b64 b64 b32", f"{fill}; {store}; ld.{space}.b64 d, [{at}]")
        yield forms("b16 b64 b64", f"{fill}; ld.{space}.v2.<s8|u16> {{h, d}}, [{at}+4]")
        yield forms("b32 b64 b64", f"{fill}; ld.{space}.v4.b32 {{_, r, d, _}}, [{at}]")


def atomic():
    operations = {
        "b16": "cas",
        "b32": "and|or|xor|exch|cas",
        "b64": "and|or|xor|exch|cas",
        "u32": "add|min|max|inc|dec",
        "s32": "add|min|max",
        "u64": "add|min|max",
        "s64": "min|max",
        "f16": "add.noftz",
        "f16x2": "add.noftz",
        "bf16": "add.noftz",
        "bf16x2": "add.noftz",
        "f32": "add",
        "f64": "add",
    }
    for space, at in (("global", "[G]"), ("shared", "[S]")):
        for t, names in operations.items():
            if space == "shared" and t.endswith("x2"):
                continue  # built by nvcc 13.0 for an H100, these left the upper half unchanged
            access = f"volatile.{space}.b{register_bits(t)}"
            fill, read = f"st.{access} {at}, a", f"ld.{access} d, {at}"
            for name in names.split("|"):
                values = "b, c" if name == "cas" else "b"
                atom = f"atom.{space}.{name}.{t} d, {at}, {values}"
                yield forms(f"{t} " * 4, f"{fill}; {atom}<|; {read}>")
                if name not in ("exch", "cas"):
                    yield forms(f"{t} " * 3, f"{fill}; red.{space}.{name}.{t} {at}, b; {read}")


def wide_access():
    """Each leaves 16 bytes in memory, and d is made of both halves of those."""
    words = "b64 " * 5
    for space, at in (("global", "[G]"), ("shared", "[S]")):
        fill = f".reg .b128 x, y; mov.b128 x, {{a, b}}; st.{space}.b128 {at}, x"
        read = f"ld.volatile.{space}.v2.b64 {{d, w}}, {at}; mad.lo.u64 d, w, 3, d"
        unpack = "mov.b128 {d, w}, y; mad.lo.u64 d, w, 3, d"
        yield forms(words, f"{fill}; ld.{space}.b128 y, {at}; {unpack}")
        for swap in (f"exch.b128 y, {at}, y", f"cas.b128 y, {at}, <x|y>, y"):
            text = f"{fill}; mov.b128 y, {{<a|c>, e}}; atom.{space}.{swap}"
            yield forms(words, f"{text}; <{read}|{unpack}>")
    vectors = [("f32", "add", (2, 4))]
    for t in ("f16", "bf16"):
        vectors += [(t, "<add|min|max>.noftz", (2, 8)), (f"{t}x2", "<add|min|max>.noftz", (4,))]
    for t, update, counts in vectors:
        bits = register_bits(t)
        fill = ", ".join("ac" * (64 // bits))
        if bits == 16:
            fill = "mov.b32 r, {a, c}; st.global.v4.b32 [G], {r, r, r, r}"
        else:
            fill = f"st.global.v4.b32 [G], {{{fill}}}"
        read = "ld.volatile.global.v2.b64 {d, w}, [G]; mad.lo.u64 d, w, 3, d"
        for count in counts:
            operands = "{" + ", ".join("beebbbee"[:count]) + "}"
            reduce = f"red.global.{update}.v{count}.{t} [G], {operands}"
            yield forms(f"b64 {t} {t} {t} {t}", f"{fill}; {reduce}; {read}")
        results = "{" + ", ".join(f"x{i}" for i in range(counts[0] - 1)) + ", d}"
        operands = "{" + ", ".join("beeb"[: counts[0]]) + "}"
        atom = f"atom.global.{update}.v{counts[0]}.{t} {results}, [G], {operands}"
        yield forms(f"{t} " * 5, f".reg .b{bits} x0, x1, x2; {fill}; {atom}")


def hint():
    fill = "st.global.b32 [G], a"
    policies = (
        "<fractional.L2::evict_last.b64 w, 0.5|fractional.L2::evict_first.L2::evict_unchanged.b64 w"
        "|range.global.L2::evict_last.b64 w, [G], 16, 32>"
    )
    hinted = "global.L2::cache_hint.b32"
    yield forms("b32 b32", f"createpolicy.{policies}; st.{hinted} [G], a, w; ld.{hinted} d, [G], w")
    policy = "createpolicy.fractional.L2::evict_normal.b64 w"
    yield forms(
        "b32 b32 b32", f"{fill}; {policy}; atom.global.exch.L2::cache_hint.b32 d, [G], b, w"
    )
    yield forms("b32 b32", f"{fill}; ld.global.<L2::256B|relaxed.cluster>.b32 d, [G]")
    yield forms("b32 b32", "st.shared::cluster.b32 [S], a; ld.shared::cta.b32 d, [S]")
    no_effect = (
        "<prefetch.global.L2::evict_last [G]|cp.async.bulk.prefetch.L2.global [G], 16"
        "|fence.proxy.async|fence.proxy.async.global|fence.proxy.alias|fence.acq_rel.cluster"
        "|fence.mbarrier_init.release.cluster"
        "|griddepcontrol.wait|griddepcontrol.launch_dependents>"
    )
    yield forms("b32 b32", f"{fill}; {no_effect}; ld.global.b32 d, [G]")
    registers = (
        "clusterid.x|nclusterid.x|cluster_ctaid.y|cluster_nctaid.x|cluster_ctarank|cluster_nctarank"
    )
    yield forms("b32 b32", f"mov.u32 d, %<{registers}>")
    yield forms("pred b32", "mov.pred d, %is_explicit_cluster")
    yield forms("pred b32", "cvta.<shared.u64 w, S|global.u64 w, G>; isspacep.shared::cluster d, w")


def warp():
    for mode in ("up", "down", "bfly", "idx"):
        kinds = ("b32", "count", "b32")
        yield [Form(f"shfl.sync.{mode}.b32 d, a, b, c, -1", "b32", kinds)]
        yield [Form(f"shfl.sync.{mode}.b32 r|d, a, b, c, -1", "pred", kinds)]
        yield forms("b32 b32 count", f"shfl.sync.{mode}.b32 d, a, b, <0|31|0x1800|0x181f>, -1")
    yield forms("pred b32 pred", "vote.sync.<all|any|uni>.pred d, <b|!b>, -1")
    yield forms("b32 b32 pred", "vote.sync.ballot.b32 d, <b|!b>, -1")
    own_group = "vote.sync.ballot.b32 r, c, -1; @!c not.b32 r, r"
    yield forms("b32 b32 pred pred", f"{own_group}; vote.sync.ballot.b32 d, b, r")
    yield forms("b32 b32 count pred", f"{own_group}; match.any.sync.b32 d, b, r")
    for t in ("b32", "b64"):
        yield forms(f"b32 {t} {t}", f"match.<any|all>.sync.{t} d, <a|b>, -1")
        yield [Form(f"match.all.sync.{t} r|d, b, -1", "pred", (t, t))]
    reductions = "<add.u32|add.s32|min.u32|min.s32|max.u32|max.s32|and.b32|or.b32|xor.b32>"
    yield forms("b32 b32 b32 pred", f"{own_group}; redux.sync.{reductions} d, a, r")
    yield forms("b32 b32", "redux.sync.<add|min>.s32 d, a, -1")
    for mask in ("r", "-1"):
        yield [Form(f"{own_group}; elect.sync d|p, {mask}", "b32", ("b32", "b32", "pred"))]
        yield [Form(f"{own_group}; elect.sync _|d, {mask}", "pred", ("b32", "b32", "pred"))]


FAMILIES = (
    integer,
    bits,
    video,
    floating,
    approximate,
    comparison,
    conversion,
    small_float_conversion,
    movement,
    atomic,
    wide_access,
    hint,
    warp,
    copy,
    barrier_object,
    fusion,
)
FORMS = [form for family in FAMILIES for group in family() for form in group]
