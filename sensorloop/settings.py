"""Every setting, once. The settings file, its schema, the Action's inputs and the options all come from here."""

import re
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    TypeAdapter,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from sensorloop.clouds import CLOUDS, credentials_for
from sensorloop.errors import SensorloopError
from sensorloop.text import Secrets

ENV_PREFIX = "SENSORLOOP_"
TRANSCRIPTS = "transcripts"  # a folder in `out`


def _split(value: object) -> object:
    if isinstance(value, str):
        return tuple(part.strip() for part in re.split(r"[,\n]", value) if part.strip())
    return value


def _logins(values: tuple[str, ...]) -> tuple[str, ...]:
    logins = tuple(login for value in values for login in value.split())
    for login in logins:
        if not re.fullmatch(r"@?[\w.-]+(\[bot\])?", login, re.IGNORECASE):
            raise ValueError(f"{login!r} is not a GitHub login; list logins with commas between them")
    return logins


def _repo(value: str) -> str:
    if value and not re.fullmatch(r"\w[\w.-]*/(?!\.\.?$)[\w.-]+", value):
        raise ValueError("write it as OWNER/NAME")
    return value


def _url(value: str) -> str:
    if value and not re.fullmatch(r"https?://\S+", value):
        raise ValueError("write a full address that starts with http:// or https://")
    return value.rstrip("/")


def _utc(value: datetime) -> datetime:
    return (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)).replace(microsecond=0)


def _also(name: str, variable: str) -> AliasChoices:
    """A setting that an outside variable also supplies, ranking below our own."""
    return AliasChoices(name_of_variable(name), variable)


def dashed(field: str) -> str:
    return field.replace("_", "-")


def name_of_variable(field: str) -> str:
    return ENV_PREFIX + field.upper()


Names = Annotated[tuple[Annotated[str, Field(min_length=1)], ...], NoDecode, BeforeValidator(_split)]
Logins = Annotated[Names, AfterValidator(_logins)]
Switch = Annotated[bool, BeforeValidator(lambda value: value.strip() if isinstance(value, str) else value)]
Url = Annotated[str, AfterValidator(_url)]


_WHO_BLOCKS = object()  # marks a setting that changes the queue, so that the triage job needs it too


def is_on(value: object) -> bool:
    """A switch in a workflow file, read as the step itself would read it."""
    try:
        return bool(TypeAdapter(Switch).validate_python(value))
    except ValidationError:
        return False


class FileSettings(BaseModel):
    """What things mean in one repository. An input of the same name overrides each."""

    model_config = ConfigDict(str_strip_whitespace=True, frozen=True)

    ignore_users: Annotated[Logins, _WHO_BLOCKS] = Field((), description="Accounts to treat as bots.")
    not_bots: Annotated[Logins, _WHO_BLOCKS] = Field(
        (), description="Accounts to treat as people, whatever else marks them as bots."
    )
    mute_metrics: Names = Field((), description="Metrics that are recorded but never acted on.")
    author_labels: Annotated[Names, _WHO_BLOCKS] = Field(
        (
            "waiting for author",
            "waiting on author",
            "awaiting author",
            "needs author",
            "author action required",
            "needs rebase",
        ),
        description="Labels that say an item waits for its author. Case, punctuation and prefixes are ignored.",
    )
    approved_labels: Annotated[Names, _WHO_BLOCKS] = Field(
        ("lgtm",), description="Labels that approve a pull request, as a review would."
    )
    hold_labels: Annotated[Names, _WHO_BLOCKS] = Field(
        ("blocked", "on hold", "do not merge", "wontfix"),
        description="Words in a label that put an item on hold, so that it waits on nobody.",
    )
    merged_labels: Names = Field(("merged",), description="Labels that say a closed pull request was merged.")
    target_days: int = Field(3, ge=1, le=365, description="Days on a maintainer after which an item is overdue.")
    review_bots: Logins = Field((), description="Review bots to measure. By default, every app that starts threads.")
    exemption_labels: Names = Field(
        ("review-exempt",), description="Labels that exempt a pull request from a review bot."
    )


class Settings(BaseSettings, FileSettings):
    model_config = SettingsConfigDict(
        env_prefix=ENV_PREFIX, env_ignore_empty=True, str_strip_whitespace=True, validate_by_name=True, frozen=True
    )

    # Inputs that only the workflow may give
    github_token: SecretStr = Field(
        SecretStr(""),
        validation_alias=_also("github_token", "GITHUB_TOKEN"),
        description="Token for the GitHub API.",
    )
    enable_prs: Switch = Field(False, description="Let approved changes become draft pull requests.")
    anthropic_api_key: SecretStr = Field(
        SecretStr(""),
        validation_alias=_also("anthropic_api_key", "ANTHROPIC_API_KEY"),
        description="Key for the Claude API. It turns the agent on.",
    )
    anthropic_base_url: Url = Field(
        "",
        validation_alias=_also("anthropic_base_url", "ANTHROPIC_BASE_URL"),
        description="Another Messages API server, such as Ollama or llama.cpp. It turns the agent on, with no key.",
    )
    anthropic_workspace_id: str = Field(
        "", description="The workspace of a key that is linked to a person or a service."
    )
    anthropic_federation_rule_id: str = Field(
        "",
        validation_alias=_also("anthropic_federation_rule_id", "ANTHROPIC_FEDERATION_RULE_ID"),
        description="Sign in to the Claude API as the workflow, by this rule. It turns the agent on, with no key.",
    )
    anthropic_organization_id: str = Field(
        "",
        validation_alias=_also("anthropic_organization_id", "ANTHROPIC_ORGANIZATION_ID"),
        description="The organization of that rule.",
    )
    anthropic_service_account_id: str = Field(
        "",
        validation_alias=_also("anthropic_service_account_id", "ANTHROPIC_SERVICE_ACCOUNT_ID"),
        description="The service account of that rule.",
    )
    use_bedrock: Switch = Field(
        False,
        validation_alias=_also("use_bedrock", "CLAUDE_CODE_USE_BEDROCK"),
        description="Reach Claude through Amazon Bedrock. It turns the agent on.",
    )
    use_vertex: Switch = Field(
        False,
        validation_alias=_also("use_vertex", "CLAUDE_CODE_USE_VERTEX"),
        description="Reach Claude through Google Vertex AI. It turns the agent on.",
    )
    use_foundry: Switch = Field(
        False,
        validation_alias=_also("use_foundry", "CLAUDE_CODE_USE_FOUNDRY"),
        description="Reach Claude through Microsoft Foundry. It turns the agent on.",
    )
    model: str = Field("claude-sonnet-5-6", description="The agent's model.")
    critic_model: str = Field("", description="The critic's model, if not the agent's.")
    mention: str = Field(
        "@sensorloop", pattern=r"^\S+$", description="The word that calls the agent in a maintainer's comment."
    )
    bot_login: str = Field(
        "github-actions[bot]", description="The account that publishes, if it is not the workflow's own."
    )
    try_again: Switch = Field(False, description="Retest a disqualified critic, and replace an unpublished proposal.")
    max_turns: int = Field(24, ge=1, description="Most model requests in one investigation.")
    max_tokens: int = Field(150_000, ge=1, description="Most uncached input and output tokens in one investigation.")
    max_minutes: float = Field(15, gt=0, description="Longest time for one investigation, or for one verdict.")
    transcripts: Switch = Field(
        False, description="Keep the agent's and the critic's conversations, which hold outside text, with the report."
    )

    # Options of the command line alone
    repo: Annotated[str, AfterValidator(_repo)] = Field(
        "", validation_alias=_also("repo", "GITHUB_REPOSITORY"), description="OWNER/NAME. By default, the origin."
    )
    dry_run: Switch = Field(False, description="Print what it would do, and write nothing.")
    settings_file: Path | None = Field(None, description="Try this settings file, not the default branch's.")
    state: Path = Field(Path(".sensorloop/state"), description="Folder for the series and the ledger.")
    out: Path = Field(Path(".sensorloop/out"), description="Folder for the summary, the report and any proposal.")
    now: Annotated[datetime, AfterValidator(_utc)] = Field(
        default_factory=lambda: datetime.now(UTC), description="Take this ISO time as the present."
    )

    # What the runner says about itself
    api_url: Url = Field("https://api.github.com", validation_alias="GITHUB_API_URL")
    graphql_url: Url = Field("https://api.github.com/graphql", validation_alias="GITHUB_GRAPHQL_URL")
    server_url: Url = Field("https://github.com", validation_alias="GITHUB_SERVER_URL")
    workspace: Path = Field(Path(), validation_alias="GITHUB_WORKSPACE")
    event_name: str = Field("", validation_alias="GITHUB_EVENT_NAME")
    event_path: Path | None = Field(None, validation_alias="GITHUB_EVENT_PATH")
    workflow_ref: str = Field("", validation_alias="GITHUB_WORKFLOW_REF")
    run_id: str = Field("", validation_alias="GITHUB_RUN_ID")
    run_attempt: int = Field(1, validation_alias="GITHUB_RUN_ATTEMPT")
    retention_days: int = Field(90, validation_alias="GITHUB_RETENTION_DAYS")

    _file: FileSettings = FileSettings()

    @classmethod
    def load(cls, **options: Any) -> Self:
        """Options that were given win over the environment."""
        try:
            return cls(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            problems = []
            for problem in error.errors():
                name = str(problem["loc"][0]).removeprefix(ENV_PREFIX)
                name = name if name.startswith("GITHUB_") else dashed(name.lower())
                fix = "write true or false" if problem["type"] == "bool_parsing" else problem["msg"]
                problems.append(f"`{name}` cannot be {problem['input']!r}: {fix.removeprefix('Value error, ')}.")
            raise SensorloopError("\n".join(problems)) from None

    def with_file(self, file: FileSettings) -> Self:
        """The file fills in what no input or option has given."""
        merged = self.model_copy(update=file.model_dump(include=file.model_fields_set - self.model_fields_set))
        merged._file = file
        return merged

    @property
    def file(self) -> FileSettings:
        """What a job with no inputs goes by."""
        return self._file

    @property
    def clouds(self) -> tuple[str, ...]:
        """Those that are switched on. More than one is a mistake, which the model reports."""
        return tuple(cloud for cloud in CLOUDS if getattr(self, f"use_{cloud}"))

    @property
    def has_model(self) -> bool:
        key = self.anthropic_api_key.get_secret_value()
        return bool(key or self.anthropic_base_url or self.anthropic_federation_rule_id or self.clouds)

    @property
    def own_logins(self) -> set[str]:
        """The accounts that sensorloop may write as: its jobs need not share a token."""
        return {self.bot_login, Settings.model_fields["bot_login"].default}

    @property
    def secrets(self) -> Secrets:
        own = (secret.get_secret_value() for secret in (self.github_token, self.anthropic_api_key))
        return Secrets([*own, *credentials_for(self.clouds)])

    @property
    def repo_url(self) -> str:
        return f"{self.server_url}/{self.repo}"

    @property
    def run_url(self) -> str:
        """Empty outside Actions."""
        return self.run_id and f"{self.repo_url}/actions/runs/{self.run_id}"

    @property
    def quiet_links(self) -> str:
        """The start of an item's address. An ordinary link would put a cross-reference on the item."""
        if self.server_url == "https://github.com":
            return f"https://redirect.github.com/{self.repo}/issues/"
        return f"{self.repo_url}/issues?q="

    @property
    def workflow_path(self) -> str:
        """The file of the workflow that is running; empty outside Actions."""
        return self.workflow_ref.partition("@")[0].split("/", 2)[-1]


INPUTS = tuple(takewhile(lambda name: name != "repo", Settings.model_fields))
QUEUE_INPUTS = tuple(name for name in INPUTS if _WHO_BLOCKS in Settings.model_fields[name].metadata)
