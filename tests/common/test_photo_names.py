import pytest

from phototo_common.photo_names import AmbiguousName, PhotoIndex, bare_name, normal_name

NAMES = [
    "beach/1.jpg",
    "party/1.jpg",
    "party/Cake.JPG",
    "dog.jpg",
    "dog.png",
    "cat.jpg",
    "blur/cat.jpg",
    "Caf\u00e9.v2.jpg",
    "tree.q10",
]
INDEX = PhotoIndex({name: number for number, name in enumerate(NAMES)})


def test_a_name_is_the_same_in_any_case_form_and_slash():
    assert normal_name("\\Old\\CAFE\u0301.JPG") == "old/caf\u00e9.jpg"
    assert bare_name("Old/Dog.v2.JPEG") == bare_name("old/dog.v2") == "old/dog.v2"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("C:\\study\\Party\\1.bmp", "party/1.jpg"),
        ("./beach//1", "beach/1.jpg"),
        (" cake ", "party/Cake.JPG"),
        ("old name/cake.jpg", "party/Cake.JPG"),
        ("DOG.PNG", "dog.png"),
        ("CAT.JPG", "cat.jpg"),
        ("photos/blur/cat.jpg", "blur/cat.jpg"),
        ("photos/cat.jpg", "cat.jpg"),
        ("cafe\u0301.V2", "Caf\u00e9.v2.jpg"),
    ],
)
def test_case_suffix_and_leading_folders_need_not_match(typed, meant):
    assert INDEX.find(typed) == NAMES.index(meant)


@pytest.mark.parametrize("typed", ["beach/cake.jpg", "old/1.jpg", "tree.q90", "bird", "", "/", "."])
def test_another_photo_is_never_taken_for_the_missing_one(typed):
    assert INDEX.find(typed) is None


@pytest.mark.parametrize("typed", ["1.jpg", "dog", "dog.bmp", "cat"])
def test_a_name_that_fits_two_photos_is_refused(typed):
    with pytest.raises(AmbiguousName, match="could be"):
        INDEX.find(typed)
