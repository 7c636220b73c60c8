"""Remakes the two subsets of STIX Two Math and the lists of their characters.

Run `go generate ./templates/font`. It needs Python's fonttools and brotli.
"""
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


def write(source, name, characters):
    font = TTFont(source, recalcTimestamp=False)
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
