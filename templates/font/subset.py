"""Remakes the two subsets of STIX Two Math and the lists of their characters.

Run `go generate ./templates/font`. It needs Python's fonttools and brotli.
"""
import copy
import json
import subprocess
import unicodedata
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

MODULE = "codeberg.org/go-fonts/stix@v0.3.0"
FAMILY = "mkreport Math"  # a modified font goes under a name of its own: see OFL.txt
ACCENTED = {chr(c) for c in range(0xA1, 0x180)}  # for names in \text
RARE = ("FRAKTUR", "BLACK-LETTER", "SANS-SERIF", "MONOSPACE", "BOLD", "SCRIPT SMALL", "DOUBLE-STRUCK SMALL")


def go(*arguments):
    return subprocess.check_output(["go", *arguments], encoding="utf-8")


def stretch_spacing_tilde(font):
    """The font has wide forms of the combining tilde; browsers ask for those of the spacing one."""
    variants, glyphs = font["MATH"].table.MathVariants, font.getBestCmap()
    forms = dict(zip(variants.HorizGlyphCoverage.glyphs, variants.HorizGlyphConstruction))
    forms[glyphs[0x2DC]] = copy.deepcopy(forms[glyphs[0x303]])
    variants.HorizGlyphCoverage.glyphs = sorted(forms, key=font.getGlyphID)
    variants.HorizGlyphConstruction = [forms[glyph] for glyph in variants.HorizGlyphCoverage.glyphs]
    variants.HorizGlyphCount = len(forms)


def mend_arrows(font):
    """The right arrowhead declares no connector at its start, so Chromium will not lengthen it."""
    math = font["MATH"].table
    for construction in math.MathVariants.HorizGlyphConstruction:
        for part in construction.GlyphAssembly.PartRecords if construction.GlyphAssembly else []:
            if part.glyph == "uni2192.var":
                part.StartConnectorLength = part.EndConnectorLength
    math.MathConstants.StretchStackTopShiftUp.Value = 550  # sets a label close to its arrow


def write(source, name, characters):
    font = TTFont(source, recalcTimestamp=False)
    stretch_spacing_tilde(font)
    mend_arrows(font)
    # ss04 has the primes that are drawn for use as a superscript.
    subsetter = subset.Subsetter(subset.Options(layout_features=["ss04"], hinting=False, desubroutinize=True))
    subsetter.populate(text="".join(characters))
    subsetter.subset(font)
    compact = FAMILY.replace(" ", "")
    for record in font["name"].names:
        record.string = {1: FAMILY, 3: compact, 4: FAMILY, 6: compact}.get(record.nameID, record.string)
    outlines = font["CFF "].cff
    outlines.fontNames = [compact]
    outlines[0].FullName = outlines[0].FamilyName = FAMILY
    font.flavor = "woff2"
    font.save(name + ".woff2")
    Path(name + ".txt").write_bytes("".join(map(chr, sorted(font.getBestCmap()))).encode())


source = Path(json.loads(go("mod", "download", "-json", MODULE))["Dir"], "stix2mathregular", "STIXTwoMath-Regular.otf")
wanted = set(go("run", "wanted.go"))
write(source, "full", wanted | ACCENTED)
write(source, "common", {c for c in wanted if not any(word in unicodedata.name(c, "") for word in RARE)})
