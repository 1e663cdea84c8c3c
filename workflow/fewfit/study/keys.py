"""The keys of a configuration, and the values that each may take."""

import re
from collections.abc import Collection
from typing import Annotated, Any, Literal, TypeVar, get_type_hints

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    create_model,
    model_validator,
)

from fewfit.errors import InputError, did_you_mean
from fewfit.specs import DatasetSpec, Resampling
from fewfit.study.names import LONGEST_NAME, NAME
from fewfit.study.options import complaint

T = TypeVar("T")


def _name(value: str) -> str:
    if not re.fullmatch(NAME, value) or len(value) > LONGEST_NAME:
        raise ValueError(
            f'{value!r} is not a name. Use up to {LONGEST_NAME} letters, digits, "_", and after '
            'the first also "." and "-".'
        )
    return value


def _text(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"YAML reads this word as {str(value).lower()}. Put it in quotes.")
    return str(value) if isinstance(value, int | float) else value


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {str(value).lower()}.")
    return value


def _null(value: Any) -> Any:
    """`--config` hands over null as a word."""
    return None if value in ("null", "None", "~") else value


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple) else [value]


def _not_run_together(value: Any) -> Any:
    if isinstance(value, str) and "," in value:
        raise ValueError(f"a list goes in brackets: [{value}].")
    return value


def _sizes(value: Any) -> Any:
    if isinstance(value, str):
        if value in ("powers", "powers+full"):
            return value
    elif isinstance(value, Collection) and all(str(size).isdecimal() for size in value):
        sizes = sorted({int(size) for size in value})
        if sizes and sizes[0] >= 2:
            return sizes
    raise ValueError(
        f"should be powers, powers+full or a list of whole numbers from 2 up, not {value!r}."
    )


def _classes(value: Any) -> Any:
    for name in value if isinstance(value, list | dict) else ():
        _text(name)
    return value


def _exponents(value: Any) -> Any:
    """YAML 1.1 reads 1e-3 as text, where every user means the number. 1e3 is a whole one."""
    if isinstance(value, dict):
        return {key: _exponents(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_exponents(item) for item in value]
    if isinstance(value, str) and re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+", value):
        number = float(value)
        return int(number) if number.is_integer() and 1 < abs(number) < 2**53 else number
    return value


def _plain(value: Any) -> Any:
    """Keys such as the 0 and 1 of class_weight would turn into text on their way to a job."""
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise ValueError(
                "keys must be text here. For other keys, build the estimator in a function of "
                "your own file."
            )
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


Text = Annotated[str, BeforeValidator(_text)]
Name = Annotated[Text, AfterValidator(_name)]
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Number = Annotated[float, BeforeValidator(_not_boolean), Field(allow_inf_nan=False)]
Maybe = Annotated[T | None, BeforeValidator(_null)]
Listed = Annotated[list[T], BeforeValidator(_listed)]
MaybeNames = Annotated[Listed[T], BeforeValidator(_not_run_together)]
Names = Annotated[Listed[T], Field(min_length=1), BeforeValidator(_not_run_together)]
Param = Annotated[JsonValue, BeforeValidator(_plain), AfterValidator(_exponents)]


class Keys(BaseModel):
    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                known = f" The keys are: {', '.join(cls.model_fields)}."
                hint = did_you_mean(str(key), cls.model_fields) or known
                if cls is StudyKeys and key in ProtocolKeys.model_fields:
                    hint = " It belongs under `protocol`."
                raise InputError(f'unknown key "{key}".{hint}', key=(str(key),))
        return given


class ProtocolKeys(Keys):
    resampling: Resampling = "kfold"
    folds: Annotated[Whole, Field(ge=2, le=1000)] = 10
    test_fraction: Annotated[Number, Field(gt=0, lt=1)] = 0.2
    repeats: Annotated[Whole, Field(ge=1, le=1000)] = 10
    sizes: Annotated[Any, AfterValidator(_sizes)] = "powers"
    max_size: Maybe[Annotated[Whole, Field(ge=2)]] = None
    max_test: Maybe[Annotated[Whole, Field(ge=2)]] = None
    draws: Literal["random", "stratified"] = "random"
    seed: Annotated[Whole, Field(ge=0)] = 0
    delay: Annotated[Whole, Field(ge=0)] = 0


def _dataset_keys() -> type[Keys]:
    """The fields of `DatasetSpec` that a user's file has. All but three may be left out."""
    checked = {str | None: Text | None, list[str]: Listed[Text]}
    keys: dict[str, Any] = {
        key: (checked.get(kind, kind), [] if kind == list[str] else None)
        for key, kind in get_type_hints(DatasetSpec).items()
        if key != "entry"
    }
    keys |= {"name": (Name, ...), "path": (Text, ...), "target": (Text, ...)}
    keys["text_model"] = (Annotated[Text | None, BeforeValidator(_null)], None)
    keys["classes"] = (Annotated[Any, AfterValidator(_classes)], [])
    return create_model("DatasetKeys", __base__=Keys, **keys)


DatasetKeys = _dataset_keys()


class ClassifierKeys(Keys):
    name: Name
    base: Text | None = None
    algorithm: Text | None = None
    estimator: Text | None = None
    params: dict[str, Param] = {}
    tune: dict[str, Annotated[list[Param], Field(min_length=1)]] = {}
    preprocess: bool = True
    multiclass: Maybe[Literal["one-vs-one", "one-vs-rest"]] = None
    timeout: Maybe[Annotated[Number, Field(gt=0, le=1e8)]] = None
    early: Text | None = None
    late: Text | None = None
    switch_after: Annotated[Whole, Field(ge=1)] | None = None
    query: Maybe[Text] = None
    query_params: dict[str, Param] = {}
    unlabelled: bool = False
    window: Maybe[Annotated[Whole, Field(ge=2)]] = None
    leaves: Text | None = None
    description: Text = ""
    family: Literal["generative", "discriminative"] | None = None
    linear: bool | None = None
    citation: Text = ""


class StudyKeys(Keys):
    datasets: Names[Any] = ["bundled"]
    classifiers: Names[Any] = ["default"]
    protocol: ProtocolKeys = Field(default_factory=ProtocolKeys)
    metrics: Names[Text] = ["auc"]
    target_score: Maybe[Number] = None
    batch: Literal["shared", "dataset", "fold", "split"] = "shared"
    mirror: Maybe[Text] = None
    results: Annotated[Text, Field(min_length=1)] = "results"
    advice: Literal["flags", "keys", "keywords"] = "keys"
    baselines: MaybeNames[Text] = []
    leave_out: MaybeNames[Text] = []


K = TypeVar("K", bound=Keys)


def validate(keys: type[K], given: Any, place: str = "") -> K:
    """The checked values, or an `InputError` that starts with the key at fault."""
    try:
        return keys.model_validate(given)
    except ValidationError as error:
        detail = error.errors()[0]
    path = ".".join(part for part in (place, *map(str, detail["loc"])) if part)
    cause = "is missing." if detail["type"] == "missing" else complaint(detail)
    unknown = getattr(detail.get("ctx", {}).get("error"), "key", ())
    key = (*map(str, detail["loc"]), *unknown)
    raise InputError(f"{path}: {cause}" if path else cause, key=key)
