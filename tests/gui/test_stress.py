"""Seeded random actions on the real window. EFFECTLAB_STRESS sets how many."""

import gc
import os
import random

import psutil
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from effectlab import analyses
from effectlab.analyses.result import as_json
from gui.form.choices import Checklist, Choice, Segments
from gui.form.fields import Lines, Text, Toggle
from gui.tabs import TITLES
from tests.gui.driver import Driver

ACTIONS = int(os.environ.get("EFFECTLAB_STRESS", "400"))
TYPED = [
    "",
    "0",
    "1",
    "2",
    "3",
    "12",
    "0.5",
    "0,05",
    "80",
    "-4",
    "1e400",
    "1,250",
    "abc",
    "<b>",
    "5%",
    "3 4",
    "A = 1; B = -1",
]
PASTED = [
    "A\tB\tC\n1\t2\t3\n2\t5\t4\n4\t6\t9\n3\t\t7",
    "A\tB\n1,250\t3x\n2,500\t4",
    "id\tg\tt\ty\n"
    + "\n".join(
        f"s{s}\t{'ab'[s % 2]}\t{t}\t{(s * 7 + ord(t) * 3) % 11}" for s in range(8) for t in "xyz"
    ),
    "\tYes\tNo\nDrug\t7\t0\nSham\t3\t6",
    "A\tB\n" + "".join(f"{i % 13}\t{i % 7}\n" for i in range(210)),  # Edited in a worker.
    "7",
    "only words\nand more",
    " ",
]


class Monkey:
    def __init__(self, qtbot, folder):
        self.qtbot, self.random, self.path = (
            qtbot,
            random.Random(ACTIONS),
            folder / "stress.effectlab",
        )
        self.app = Driver(qtbot)

    def act(self):
        actions = {
            self.edit: 30,
            self.type_cell: 8,
            self.paste: 8,
            self.grid_command: 6,
            self.switch: 8,
            self.menu: 6,
            self.undo: 10,
            self.run: 4,
            self.figure: 4,
            self.project: 2,
            self.check: 12,
            self.close_mid_job: 0.3,
        }
        self.random.choices(list(actions), list(actions.values()))[0]()
        QApplication.processEvents()
        for box in self.app.window.findChildren(QMessageBox):
            (box.button(QMessageBox.StandardButton.Discard) or box.buttons()[0]).click()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if self.app.window.current_name not in self.app.window.tabs:
            self.app.settle()

    def edit(self):
        pick = self.random.choice
        field = pick(
            [
                f
                for f in self.app.tab.form.fields.values()
                if f.saved and not f.parentWidget().isHidden() and not f.isHidden()
            ]
        )
        if not field.isEnabled():
            return
        if isinstance(field, Segments):
            pick(field.group.buttons()).click()
        elif isinstance(field, Choice) and field.box.count():
            field.box.setCurrentIndex(index := self.random.randrange(field.box.count()))
            field.box.activated.emit(index)
        elif isinstance(field, Toggle):
            field.box.click()
        elif isinstance(field, Checklist) and field.list.count():
            item = field.list.item(self.random.randrange(field.list.count()))
            item.setCheckState(type(item.checkState())(2 - item.checkState().value))
        elif isinstance(field, Text | Lines):
            field.editor.selectAll()
            self.qtbot.keyClicks(field.editor, pick(TYPED) or " ")

    def type_cell(self):
        model = self.app.grid.model()
        model.setData(
            model.index(self.random.randrange(8), self.random.randrange(4)),
            self.random.choice(TYPED),
        )

    def paste(self):
        QApplication.clipboard().setText(self.random.choice(PASTED))
        self.app.select(self.random.randrange(3), self.random.randrange(3))
        self.app.window.with_data_tab(lambda tab: tab.paste_data())

    def grid_command(self):
        self.app.select(self.random.randrange(8), self.random.randrange(4))
        self.random.choice(
            [a for a in self.app.grid.menu.actions() if "Rename" not in a.text()]
        ).trigger()

    def switch(self):
        self.app.window.show_tab(self.random.choice(list(TITLES)))

    def menu(self):
        menus = [
            button.menu()
            for button in self.app.tab.bar.children()
            if hasattr(button, "menu") and button.menu()
        ]
        self.random.choice(
            [a for menu in menus for a in menu.actions() if "Rename" not in a.text()]
        ).trigger()

    def undo(self):
        history = self.app.window.workspace.history
        self.random.choice([history.undo, history.undo, history.redo])()

    def run(self):
        if self.app.window.current_name == "experiment" and self.app.tab.run_bar.isVisible():
            self.app.tab.run_bar.button.click()

    def figure(self):
        names = self.app.tab.report_view.figures.names
        names.setCurrentIndex(self.random.randrange(names.count() or 1))

    def project(self):
        project = self.app.window.project
        self.random.choice(
            [lambda: project.save_to(self.path), lambda: project.open(self.path), project.new]
        )()

    def close_mid_job(self):
        self.edit()
        self.app.close()
        self.app = Driver(self.qtbot)

    def check(self):
        """What is shown as current must be the answer to what is in the form now."""
        if (experiment := self.app.window.tabs.get("experiment")) and experiment.run_bar.running:
            experiment.run_bar.button.click()
        tab = self.app.settle().tab
        assert tab.report_view.is_stale == (tab.answer is None)
        if tab.answer:
            fresh = tab.compute(analyses.parse(tab.request()), lambda _: None)
            assert as_json(fresh) == as_json(tab.answer.result)
            assert tab.report_view.report is tab.answer.report
        else:
            assert tab.report_view.veil.isVisible()


def test_random_actions(app, qtbot, tmp_path):
    """`app` checks afterwards that no thread or process is left."""
    monkey, memory = Monkey(qtbot, tmp_path), []
    try:
        for count in range(1, ACTIONS + 1):
            monkey.act()
            if count % (ACTIONS // 10) == 0:
                gc.collect()
                memory.append(round(psutil.Process().memory_info().rss / 1e6))
        monkey.run()
        monkey.close_mid_job()
    finally:
        monkey.app.close()
    print("MB after each tenth:", memory)
    assert max(memory[5:]) == pytest.approx(max(memory[:5]), abs=100)
