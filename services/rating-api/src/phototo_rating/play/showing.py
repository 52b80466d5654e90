"""A session's current step, as the player sees it."""

import time
from typing import get_args

from phototo_rating.play import steps
from phototo_rating.play.plan import Planned, question_of
from phototo_rating.play.schemas import AgeBand, Expertise
from phototo_rating.play.session import Session
from phototo_rating.sources.source import Exit

OPTIONS = {"age_band": list(get_args(AgeBand)), "expertise": list(get_args(Expertise))}


def current_step(session: Session) -> steps.Step:
    study, design, index = session.study, session.study.design, session.step
    if session.ending:
        leaving = session.exit or Exit()
        return steps.DoneStep(
            index=index,
            reason=session.ending,
            code=leaving.code,
            redirect=leaving.redirect,
            can_play_on=session.ending == "completed" and not study.source(session.source).paid,
        )
    planned, preload = session.planned(index), _next_images(session)
    match planned.kind:
        case "trial" | "training":
            return _trial(session, planned, preload)
        case "consent":
            return steps.ConsentStep(index=index, preload=preload, text=design.consent)
        case "break":
            return steps.BreakStep(index=index, preload=preload)
        case "instructions":
            return steps.InstructionsStep(
                index=index,
                preload=preload,
                method=design.method,
                text=design.instructions,
                scales=[study.scales[n] for n in planned.scales if study.method.rated],
            )
        case "questionnaire":
            items = [
                steps.QuestionnaireItem(name=name, options=OPTIONS.get(name))
                for name in design.questionnaire
            ]
            return steps.QuestionnaireStep(index=index, preload=preload, items=items)
        case "verification" | "question":
            return _question(session, planned, preload)


def _next_images(session: Session) -> list[str]:
    later = session.plan[session.step - session.first_step + 1 :]
    stimuli = next((step.stimuli for step in later if step.stimuli), [])
    return [session.study.pictures[stimulus].url for stimulus in stimuli]


def _trial(session: Session, planned: Planned, preload: list[str]) -> steps.TrialStep:
    study, design = session.study, session.study.design
    alike = [step.kind == planned.kind for step in session.plan]
    return steps.TrialStep(
        index=session.step,
        preload=preload,
        method=design.method,
        training=planned.kind == "training",
        number=sum(alike[: session.step - session.first_step + 1]),
        total=sum(alike),
        stimuli=[study.pictures[stimulus] for stimulus in planned.stimuli],
        scales=[study.scales[number] for number in planned.scales],
        prompt=design.prompt,
        fixation_ms=design.fixation_ms or 0,
        scales_apart=design.form == "lab",
        pick_limit_ms=round(design.pick_limit_s * 1000) if study.method.grouped else None,
    )


def _question(session: Session, planned: Planned, preload: list[str]) -> steps.Step:
    design, question = session.study.design, question_of(session.study, planned)
    options = [question.options[number] for number in planned.order]
    if planned.kind == "verification":
        return steps.VerificationStep(
            index=session.step, preload=preload, question=question.question, options=options
        )
    remaining_s = session.delivered_at + design.question_s - time.time()
    return steps.QuestionStep(
        index=session.step,
        preload=preload,
        question=question.question,
        options=options,
        limit_ms=round(design.question_s * 1000),
        remaining_ms=round(max(remaining_s, 0) * 1000),
        points=design.points_per_question,
    )
