"""A written text as an .rs3 file, which rstWeb and RSTTool open."""

from xml.etree import ElementTree as xml

from generators.readability.records import Writing


def rs3(writing: Writing) -> str:
    """A list of relations becomes a tree that branches to the right, so that each unit stays next to its relative."""
    root = xml.Element("rst")
    declared = xml.SubElement(xml.SubElement(root, "header"), "relations")
    for name, kind in sorted(
        {(link.relation, "multinuc" if link.nuclearity == "NN" else "rst") for link in writing.links}
    ):
        xml.SubElement(declared, "rel", name=name, type=kind)
    body = xml.SubElement(root, "body")
    segments = [xml.SubElement(body, "segment", id=str(number)) for number in range(1, len(writing.units) + 1)]
    for segment, unit in zip(segments, writing.units, strict=True):
        segment.text = "".join(char for char in unit if char.isprintable())

    def build(start: int, end: int) -> xml.Element:
        if end - start == 1:
            return segments[start]
        link = max(writing.links[start : end - 1], key=lambda link: link.end - link.start)
        parts = build(start, link.gap), build(link.gap, end)
        group = xml.SubElement(
            body, "group", id=str(len(body) + 1), type="multinuc" if link.nuclearity == "NN" else "span"
        )
        if link.nuclearity == "NN":
            for part in parts:
                part.attrib |= {"parent": group.attrib["id"], "relname": link.relation}
        else:
            nucleus, satellite = parts if link.nuclearity == "NS" else parts[::-1]
            nucleus.attrib |= {"parent": group.attrib["id"], "relname": "span"}
            satellite.attrib |= {"parent": nucleus.attrib["id"], "relname": link.relation}
        return group

    build(0, len(segments))
    xml.indent(root)
    return xml.tostring(root, encoding="unicode") + "\n"
