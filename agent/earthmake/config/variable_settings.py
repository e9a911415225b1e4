"""An entry that a user adds to the table of variables, under `variables` in config.yaml."""

from pydantic import BaseModel, ConfigDict, Field, field_validator


class VariableSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    name: str | None = Field(None, description="as figures and reports call it")
    units: str | None = Field(None, description="to which every file is converted")
    range: tuple[float, float] | None = Field(None, description="outside which a value cannot be real")
    aliases: list[str] = Field([], description="names in files; `-NAME` where the file's sign is the opposite")
    standard_name: str | None = None

    @field_validator("range")
    @classmethod
    def _ascending(cls, limits: tuple[float, float] | None) -> tuple[float, float] | None:
        if limits and limits[0] >= limits[1]:
            raise ValueError("Give the lower limit first")
        return limits
