"""One model's ancestry as a CycloneDX 1.6 bill of materials."""

from importlib.metadata import version

from llmkg.graph.lineage import Lineage, Model, Row


def bill_of_materials(lineage: Lineage) -> Row:
    """Every base, teacher, design and training set, at any depth. It has no time stamp, so bills can be compared."""
    root = lineage.root
    components: dict[str, Row] = {}
    dependencies: dict[str, list[str]] = {}
    waiting = [root]
    for model in waiting:
        steps = lineage.steps_up(model)
        # A family stands for its variants too, and some of those have bases of their own.
        variants = [variant for variant in lineage.variants if variant.bases] if model is root else []
        parents = list(dict.fromkeys([*(step.parent for step in steps), *variants]))
        waiting += [parent for parent in parents if parent not in waiting]
        datasets = sorted({name for each in lineage.with_families(model) for name in each.datasets})
        components[model.id] = _component(lineage, model)
        components |= {f"data:{name}": {"type": "data", "bom-ref": f"data:{name}", "name": name} for name in datasets}
        dependencies[model.id] = [*(parent.id for parent in parents), *(f"data:{name}" for name in datasets)]
    return {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {
            "tools": {"components": [{"type": "application", "name": "llmkg", "version": version("llmkg")}]},
            "component": components.pop(root.id),
        },
        "components": list(components.values()),
        "dependencies": [{"ref": ref, "dependsOn": needs} for ref, needs in dependencies.items()],
        # Sources may omit an ancestor, so the bill does not claim to be complete.
        "compositions": [{"aggregate": "unknown", "dependencies": list(dependencies)}],
    }


def _component(lineage: Lineage, model: Model) -> Row:
    properties = [
        ("params", model.params),
        ("code_licence", model.code_licence),
        ("variant_of", model.family and lineage.models[model.family].name),
        *(("licence_source", licence["evidence"]["source"]) for licence in model.licences),
        *(
            (f"based_on:{step.kind or 'unstated'}", f"{step.parent.name}, says {step.evidence['source']}")
            for step in lineage.steps_up(model)
        ),
    ]
    component = {
        "type": "machine-learning-model",
        "bom-ref": model.id,
        "name": model.name,
        "publisher": ", ".join(model.developers),
        "licenses": [
            {"license": {"id": licence["spdx"]} if licence["spdx"] else {"name": licence["name"]}}
            for licence in model.licences
        ],
        "properties": [{"name": f"llmkg:{name}", "value": str(value)} for name, value in properties if value],
    }
    return {field: value for field, value in component.items() if value}
