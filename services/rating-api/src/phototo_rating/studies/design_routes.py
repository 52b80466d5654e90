"""What the server makes of a researcher's files while a study is designed. Nothing is stored."""

from fastapi import APIRouter
from pydantic import Field

from phototo_common.web.access import Reader
from phototo_common.web.files import RAW_BODY, Upload
from phototo_common.yaml_fields import read_fields
from phototo_rating.models import Reply, Written
from phototo_rating.steps import METHODS, MethodName
from phototo_rating.studies.catalogue import contents_of
from phototo_rating.studies.note_matching import match_names
from phototo_rating.studies.schemas import MAX_STIMULI, STUDY_BYTES
from phototo_rating.studies.study_file import StudyFile, to_study

router = APIRouter(tags=["studies"])


class CatalogueRequest(Written):
    method: MethodName
    folders: list[str] = Field([], max_length=50, description="Of ready-made conditions.")
    photo_names: list[str] = Field(max_length=MAX_STIMULI)
    typed_names: list[str] = Field(
        [], max_length=2 * MAX_STIMULI, description="Names to look up, as from photos.csv."
    )


class ContentListed(Reply):
    """What a trial is about: a photo, its ready-made versions, or a group of shots."""

    name: str
    files: list[str]
    by_folder: dict[str, list[str]] = Field(description="Ready-made versions.")


class Catalogue(Reply):
    contents: list[ContentListed]
    unused: list[str] = Field(description="The files that are in no content.")
    matches: dict[str, str] = Field(description="The content of each typed name that means one.")


@router.post("/study-files/whole", openapi_extra=RAW_BODY, max_body_size=STUDY_BYTES)
def read_whole_study_file(_: Reader, file: Upload) -> StudyFile:
    """A study file's design and notes. Secrets come back masked."""
    return to_study(read_fields(file))


@router.post("/study-catalogues", max_body_size=STUDY_BYTES)
def make_catalogue(_: Reader, asked: CatalogueRequest) -> Catalogue:
    """The photos or groups that these files make, however unfinished the study is."""
    contents = contents_of(asked.photo_names, METHODS[asked.method].grouped, asked.folders)
    used = {file for content in contents for file in content.files}
    return Catalogue(
        contents=[ContentListed(**content._asdict()) for content in contents],
        unused=[file for file in asked.photo_names if file not in used],
        matches=match_names(asked.typed_names, {each.name: each.files for each in contents}),
    )
