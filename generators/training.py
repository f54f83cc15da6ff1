"""LoRA training of a model with an optional head: seeded, with progress, resumable."""

import random
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM, Trainer, TrainingArguments
from transformers.trainer_utils import get_last_checkpoint

from generators.errors import InputError
from generators.storage import load_json, save_json

IGNORED = -100
SAVE_EVERY = 200  # steps
Example = dict[str, Any]
Batch = dict[str, Tensor]


@dataclass(frozen=True, kw_only=True)
class Schedule:
    out: Path
    seed: int = 0
    examples: int | None = None  # None takes all there are
    start: Path | None = None  # a trained adapter to go on from


class Student(nn.Module):
    """A frozen base model with LoRA, and a head. Subclasses add to the loss."""

    kind: Any = AutoModelForSeq2SeqLM
    adapted: str | list[str] = "all-linear"

    def __init__(self, base: str, *, rank: int, head: nn.Module | None = None) -> None:
        super().__init__()
        self.base = base
        model = self.kind.from_pretrained(
            base, attn_implementation="eager", dtype=torch.bfloat16 if _has_bf16() else torch.float32
        )
        self.model = get_peft_model(model, LoraConfig(r=rank, lora_alpha=rank, target_modules=self.adapted))
        self.head = head

    def train(self, mode: bool = True) -> "Student":
        """Dropout stays off: it costs a third of a CPU's time, and one epoch does not overfit."""
        return super().train(False)

    def run(self, batch: Batch, **extra: Any) -> tuple[Tensor, Any]:
        """Each target token's loss, `(batch, target)`, and the model's output."""
        labels = batch["labels"]
        inputs = {"input_ids": batch["input_ids"], "attention_mask": batch["attention_mask"]} | extra
        shifted = self.model.prepare_decoder_input_ids_from_labels(labels)
        output = self.model(**inputs, decoder_input_ids=shifted, output_hidden_states=True, use_cache=False)
        losses = nn.functional.cross_entropy(output.logits.flatten(0, 1), labels.flatten(), reduction="none")
        return losses.view_as(labels), output

    def loss(self, batch: Batch) -> Tensor:
        return self.run(batch)[0].sum() / (batch["labels"] != IGNORED).sum()

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        return {"loss": self.loss(batch)}

    def state_dict(self, *args: Any, **kwargs: Any) -> Any:
        """Checkpoints hold only what is trained."""
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    _keys_to_ignore_on_save = None


def padded(rows: Sequence[Sequence[float]], fill: float) -> Tensor:
    """Rows padded to a multiple of 8, so that few shapes occur and the CPU's kernels are reused."""
    width = -(-max(map(len, rows)) // 8) * 8
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows])


def collate(examples: Sequence[Example]) -> Batch:
    return {
        "input_ids": padded([example["source"] for example in examples], 1),
        "attention_mask": padded([[1] * len(example["source"]) for example in examples], 0),
        "labels": padded([example["target"] for example in examples], IGNORED),
    }


def fit(
    student: Student,
    examples: list[Example],
    schedule: Schedule,
    *,
    rate: float,
    collate: Callable[[Sequence[Example]], Batch] = collate,
    size: int = 16,
) -> None:
    """One pass over `examples`, then the adapter is saved in `schedule.out`. An interrupted run resumes."""
    earlier = _go_on_from(schedule.start, student) if schedule.start else 0
    random.Random(schedule.seed).shuffle(examples)
    examples = sorted(examples[: schedule.examples], key=lambda e: (len(e["target"]) // 8, len(e["source"])))
    batches = [examples[start : start + size] for start in range(0, len(examples), size)]
    checkpoints = schedule.out / "checkpoints"
    checkpoints.mkdir(parents=True, exist_ok=True)
    arguments = TrainingArguments(
        output_dir=str(checkpoints),
        per_device_train_batch_size=1,  # each item is a batch of like lengths
        num_train_epochs=1,
        learning_rate=rate,
        warmup_steps=min(50, len(batches) // 10),
        bf16=_has_bf16(),
        use_cpu=not torch.cuda.is_available(),
        optim="adamw_torch_fused",
        logging_steps=50,
        save_steps=SAVE_EVERY,
        save_total_limit=1,
        seed=schedule.seed,
        remove_unused_columns=False,
        report_to="none",
    )
    trainer = Trainer(student, arguments, train_dataset=batches, data_collator=lambda one: {"batch": collate(one[0])})
    trainer.train(resume_from_checkpoint=get_last_checkpoint(str(checkpoints)))
    if trainer.is_world_process_zero():
        _save(student, schedule, earlier + len(examples))
        shutil.rmtree(checkpoints)


def _go_on_from(folder: Path, student: Student) -> int:
    """Loads an adapter and its head, and says how many examples they have seen."""
    about = load_json(folder / "steerlight.json")
    if about["base"] != student.base:
        raise InputError(f"The adapter in {folder} is for {about['base']}, not {student.base}.")
    set_peft_model_state_dict(student.model, load_file(folder / "adapter_model.safetensors"))
    if student.head is not None:
        student.head.load_state_dict(load_file(folder / "head.safetensors"))
    return int(about["examples"])


def _save(student: Student, schedule: Schedule, examples: int) -> None:
    def write(weights: dict[str, Tensor], name: str) -> None:
        save_file({key: value.detach().half().cpu() for key, value in weights.items()}, schedule.out / name)

    student.model.peft_config["default"].save_pretrained(str(schedule.out))
    write(get_peft_model_state_dict(student.model, save_embedding_layers=False), "adapter_model.safetensors")
    if student.head is not None:
        write(student.head.state_dict(), "head.safetensors")
    save_json(schedule.out / "steerlight.json", {"base": student.base, "seed": schedule.seed, "examples": examples})


def _has_bf16() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
