import pytest

from phototo_analysis.reading import read_dataset
from phototo_analysis.reading.attributes import attach
from phototo_analysis.triage.gaze import matched
from phototo_common.photo_names import AmbiguousName


def attached(stimuli, table):
    ratings = "".join(f"{rater},{name},3\n" for name in stimuli for rater in ("a", "b"))
    dataset = read_dataset(f"rater,stimulus,score\n{ratings}".encode())
    described = attach(dataset, "stimuli", f"stimulus,size\n{table}".encode()).stimulus_table
    return dict(described.select("stimulus", "size").iter_rows())


def test_namesakes_in_two_folders_each_get_their_own_attributes():
    table = "C:\\Photos\\Beach\\1.JPG,10\nC:\\Photos\\Party\\1.JPG,20\nC:\\Photos\\Party\\2.JPG,30"
    sizes = attached(["beach/1.png", "party/1.png", "beach/2.png"], table)
    assert sizes == {"beach/1.png": 10, "party/1.png": 20, "beach/2.png": None}


def test_a_stimulus_that_two_rows_could_mean_is_refused():
    with pytest.raises(AmbiguousName, match=r"“dog” could be “dog.jpg” or “dog.png”"):
        attached(["dog", "cat"], "dog.jpg,1\ndog.png,2\ncat.jpg,3")


def test_fixations_are_given_to_a_photo_only_if_no_other_name_claims_it():
    names = ["Cat", "1.jpg", "x/dog.jpg", "y/dog.jpg"]
    assert matched(names, ["cat.jpg", "a/1.jpg", "b/1.jpg", "dog.jpg"]) == {"Cat": "cat.jpg"}
