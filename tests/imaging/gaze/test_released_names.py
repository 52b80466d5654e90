from phototo_imaging import album
from phototo_imaging.gaze.album import Album


def test_album_is_still_where_the_first_manual_imports_it_from():
    assert Album is album.Album
