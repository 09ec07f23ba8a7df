"""From a recording's picture, and the cameras beside it, to a sight; and back to the picture for frames."""

import base64
from dataclasses import replace
from functools import partial
from pathlib import Path

from meetsum.box import WHOLE, Box
from meetsum.engines import table
from meetsum.errors import InputError, ModelError
from meetsum.meeting import Span
from meetsum.minutes import Frame, Minutes
from meetsum.pipeline.job import Job, check_file
from meetsum.sight import STEP_S, Sight
from meetsum.writing.illustration import Illustration

MODELS = {model.job: model.label for model in (table.FACES, table.READING)}


def check_cameras(job: Job) -> None:
    for name, path in job.settings.cameras.items():
        from meetsum.media import has_video

        check_file(path)
        if not has_video(path):
            raise InputError(f"{path}: this file has no picture. Give the video of {name}'s camera.")


def see(recording: Path | None, job: Job) -> Sight | None:
    """Return None if there is nothing to see. A picture that cannot be used never stops the minutes."""
    if not job.settings.video or not (recording or job.settings.cameras):
        return None
    from meetsum import vision

    try:
        sight = _watch(recording, False, job) if recording else Sight()
        return vision.with_cameras(
            sight, {name: _watch(path, True, job) for name, path in job.settings.cameras.items()}
        )
    except ModelError:
        return Sight(notes=("The video was not used: its models cannot be fetched. Run 'meetsum models pull'.",))
    except vision.PictureError as error:
        return Sight(notes=(f"The video was not used: {error}",))


def with_frames(chosen: Illustration, recording: Path | None, sight: Sight, job: Job) -> Minutes:
    """Cut out the slides. A topic without one shows its most salient moment, if faces are asked for."""
    minutes = chosen.minutes
    boxes = dict(zip(sight.slides, sight.slide_boxes, strict=True))  # the minutes may hold only some of them
    frames: dict[float, Frame] = {}

    def frame(slide: int | None, span: Span) -> int | None:
        if slide is not None and (shown := minutes.slides[slide]) in boxes:
            time, box, caption = shown.time, boxes[shown], shown.title
        elif job.settings.show_faces and sight.scenes and (turns := [t for t in minutes.turns if span.overlap(t)]):
            best = max(turns, key=lambda turn: turn.salience or 0)
            time, box, caption = (best.start + best.end) / 2, WHOLE, ""
        else:
            return None
        if time not in frames and recording:
            cut, key = partial(_jpeg, recording, time, box, job), ("frame", job.key(recording), time, box, MODELS)
            if jpeg := cut() if job.settings.show_faces else job.cached(key, str, cut):  # no face enters the cache
                frames[time] = Frame(time, caption, jpeg)
        return list(frames).index(time) if time in frames else None

    cited = [turn for turn in minutes.turns if minutes.headline and turn.id == minutes.headline.evidence[0]]
    cover = frame(chosen.cover, next(iter(cited), Span(0, minutes.duration)))
    topics = [
        replace(topic, frame=frame(slide, Span(topic.start, topic.end)))
        for topic, slide in zip(minutes.topics, chosen.of_topics, strict=True)
    ]
    return replace(minutes, cover=cover, topics=tuple(topics), frames=tuple(frames.values()))


def _watch(path: Path, is_close_up: bool, job: Job) -> Sight:
    from meetsum import vision
    from meetsum.media import Video

    def look() -> Sight:
        video = Video(path, STEP_S, job.settings.left_out)
        sight = vision.watch(video.pictures(job.advance("Watching")), job.settings.models, is_close_up)
        sight = sight if job.settings.attention else sight.without_angles()
        return replace(sight, notes=(*video.notes, *sight.notes))

    return job.cached(("sight", job.key(path), is_close_up, job.settings.attention, MODELS), Sight, look)


def _jpeg(recording: Path, time: float, box: Box, job: Job) -> str:
    from meetsum import vision
    from meetsum.media import Video

    picture = Video(recording, STEP_S, job.settings.left_out).picture_at(time)
    if picture is None:
        return ""
    return base64.b64encode(vision.key_frame(picture, box, job.settings.models, job.settings.show_faces)).decode()
