"""A question about the player's move, which a tap answers."""

from dataclasses import dataclass, replace

from boardctl.core.commands import UserCommand
from boardctl.core.snapshot import QuestionView
from boardctl.model.events import End


@dataclass(frozen=True, slots=True)
class Answer:
    label: str
    command: UserCommand | None  # None asks for the other answers


@dataclass(frozen=True, slots=True)
class Question:
    title: str
    answers: tuple[Answer, ...]

    def on_button(self, end: End) -> Answer:
        if end == "a" or len(self.answers) == 1:
            return self.answers[0]
        return self.answers[1] if len(self.answers) == 2 else Answer("Other", None)

    def with_other_answers(self) -> "Question":
        return replace(self, answers=self.answers[1:] + self.answers[:1])

    def view(self) -> QuestionView:
        on_buttons = self.on_button("a").label, self.on_button("b").label
        answers = tuple((each.label, each.command) for each in self.answers if each.command)
        return QuestionView(self.title, on_buttons, answers)
