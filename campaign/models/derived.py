"""The read models. Workers derive them from the log, and `rebuild` can do so again."""

from functools import cached_property

from django.db import models

from campaign.models.log import Campaign
from engine.core.sentences import names
from engine.core.telling import Told
from engine.model.ids import Id

_TEXT = Told._fields.index("text")


class Checkpoint(models.Model):
    """How far the read models have come, and the little that a list of campaigns needs."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True)
    seq = models.PositiveIntegerField(default=0)
    hash = models.CharField(max_length=64, default="")
    shape = models.CharField(max_length=64, default="")
    build = models.CharField(max_length=32, default="", help_text="New with each rebuild.")
    name = models.CharField(max_length=80, default="")
    about = models.TextField(default="")
    public = models.BooleanField(default=False)
    due = models.DateTimeField(null=True, help_text="The next deadline of a plotted battle.")

    def __str__(self) -> str:
        return f"{self.name} at entry {self.seq}"


class Fact(models.Model):
    """A unit, a person or another thing, as it is today and as one audience sees it.

    An audience has a row of its own only where it sees something other than the public does.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    sight = models.CharField(max_length=40)
    table = models.CharField(max_length=20)
    key = models.CharField(max_length=40)
    seq = models.PositiveIntegerField(help_text="The checkpoint at which it last changed.")
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "table", "key", "sight"], name="one_fact")
        ]
        indexes = [models.Index(fields=["campaign", "seq"], name="facts_since")]

    def __str__(self) -> str:
        return f"{self.key} as seen by {self.sight}"


class Line(models.Model):
    """A play or a revision told as sentences, to one audience.

    A revision never deletes a line. It ends it, and writes any new one at the same place, so the
    history can be read as it was known at any entry.
    """

    class Ending(models.TextChoices):
        STRUCK = "struck"
        REPLACED = "replaced"

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    sight = models.CharField(max_length=40)
    told_more = models.TextField(default="", help_text="The sights that have their own line.")
    place = models.TextField()
    anchor = models.PositiveIntegerField()
    address = models.CharField(max_length=20)
    play = models.CharField(max_length=20, default="")
    written = models.PositiveIntegerField()
    ended = models.PositiveIntegerField(null=True)
    continued = models.PositiveIntegerField(null=True, help_text="Its command went on at this seq.")
    ending = models.CharField(max_length=10, choices=Ending, default="")
    day = models.PositiveIntegerField()
    battle = models.CharField(max_length=40, default="")
    turn = models.PositiveIntegerField(null=True)
    seat = models.CharField(max_length=40)
    acting_for = models.CharField(max_length=40, default="")
    command = models.CharField(max_length=40)
    newsworthy = models.BooleanField(default=False)
    is_correction = models.BooleanField(default=False, help_text="More than an undo or a redo.")
    undoable = models.BooleanField(default=False)
    server_dice = models.BooleanField(default=False)
    table_dice = models.BooleanField(default=False)
    sentences = models.JSONField(help_text="Each holds the fields of a `Told`.")
    words = models.TextField(
        help_text="For searching: the text, and each rule id and event type in brackets."
    )
    faces = models.JSONField(default=dict, help_text="Its d6 faces, by faction and source.")

    class Meta:
        # Each ends in the whole order of reading. SQLite would else prefer to scan the first.
        indexes = [
            models.Index(fields=["campaign", "place", "written"], name="lines_in_order"),
            models.Index(fields=["campaign", "battle", "place", "written"], name="lines_by_battle"),
            models.Index(
                fields=["campaign", "place", "written"],
                condition=models.Q(newsworthy=True),
                name="news",
            ),
            models.Index(fields=["campaign", "play", "place", "written"], name="lines_by_play"),
            models.Index(fields=["campaign", "written"], name="lines_by_entry"),
            models.Index(
                fields=["campaign", "written"],
                condition=models.Q(is_correction=True),
                name="corrections",
            ),
        ]

    def __str__(self) -> str:
        return f"line {self.address}"

    @property
    def has_digests(self) -> bool:
        return self.written == self.anchor and "<calendar." in self.words

    @cached_property
    def told(self) -> list[Told]:
        return list(map(Told._make, self.sentences))

    def told_of(self, id: Id) -> list[Told]:
        """Only the sentences that name one thing. An aftermath can have hundreds."""
        return [Told._make(each) for each in self.sentences if names(each[_TEXT], id)]


class Mention(models.Model):
    """Says that a line names a thing, which makes it part of that thing's record."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    subject = models.CharField(max_length=40)
    line = models.ForeignKey(Line, models.DO_NOTHING)
    place = models.TextField(help_text="The line's.")

    class Meta:
        indexes = [models.Index(fields=["campaign", "subject", "place"], name="mentions")]

    def __str__(self) -> str:
        return f"mention of {self.subject}"


class Tally(models.Model):
    """Each faction's figures at the end of a day, for charts. Like a line, it can be ended."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    sight = models.CharField(max_length=40, help_text="Empty if everyone sees the same.")
    place = models.TextField()
    written = models.PositiveIntegerField()
    ended = models.PositiveIntegerField(null=True)
    day = models.PositiveIntegerField()
    figures = models.JSONField(help_text="By measure, then by faction.")

    class Meta:
        indexes = [models.Index(fields=["campaign", "place"], name="tallies_in_order")]

    def __str__(self) -> str:
        return f"tally of day {self.day}"


class Snapshot(models.Model):
    """The state after entry `seq`, as known at entry `known`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    seq = models.PositiveIntegerField()
    known = models.PositiveIntegerField()
    shape = models.CharField(max_length=64)
    packed = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["campaign", "seq", "known"], name="snapshots")]

    def __str__(self) -> str:
        return f"snapshot at entry {self.seq}"
