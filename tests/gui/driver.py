"""Works the real window as a user would: by keys and clicks."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QTextDocument
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from gui.form.choices import Choice, Segments
from gui.form.fields import Toggle
from gui.window import Window

CONTROL = Qt.KeyboardModifier.ControlModifier


class Driver:
    def __init__(self, qtbot, recovery=None):
        self.qtbot = qtbot
        self.window = Window(recovery)
        self.window.resize(1366, 736)
        self.window.show()
        with qtbot.waitActive(self.window):
            self.window.activateWindow()
        self.settle()

    @property
    def tab(self):
        return self.window.tabs[self.window.current_name]

    @property
    def grid(self):
        return self.tab.data.grid

    @property
    def result(self):
        return self.tab.answer.result

    def close(self):
        self.window.close_now()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(
            lambda: (
                self.window.current_name in self.window.tabs and self.window.workspace.jobs.idle
            ),
            timeout=120_000,
        )
        return self

    def go_to(self, name):
        self.window.show_tab(name)
        return self.settle()

    def set(self, key, value):
        field = self.tab.form.fields[key]
        assert not field.isHidden()
        if isinstance(field, Segments):
            self.qtbot.mouseClick(
                next(b for b in field.group.buttons() if b.text() == value),
                Qt.MouseButton.LeftButton,
            )
        elif isinstance(field, Choice):
            index = field.box.findText(value)
            assert index >= 0
            field.box.setCurrentIndex(index)
            field.box.activated.emit(index)
        elif isinstance(field, Toggle):
            field.box.click()
        else:
            field.editor.selectAll()
            self.qtbot.keyClick(field.editor, Qt.Key.Key_Backspace)
            self.qtbot.keyClicks(field.editor, value)
        return self.settle()

    def click(self, text, within=None, settle=True):
        buttons = (within or self.tab).findChildren(QAbstractButton)
        button = next(
            b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName())
        )
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        return self.settle() if settle else self

    def choose(self, text, within=None):
        """A menu entry, by the start of its text."""
        actions = (within or self.window).findChildren(QAction)
        next(
            action for action in actions if action.text().replace("&", "").startswith(text)
        ).trigger()
        return self.settle()

    def press(self, key, modifier=CONTROL):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        return self.settle()

    def select(self, row, column):
        self.grid.setFocus()
        selection = self.grid.selectionModel()
        selection.setCurrentIndex(
            self.grid.model().index(row, column), selection.SelectionFlag.ClearAndSelect
        )
        return self

    def type_cells(self, *texts):
        """Down the column, from the current cell."""
        for text in texts:
            for letter in text:
                self.qtbot.keyClick(
                    QApplication.focusWidget(), Qt.Key.Key_Tab if letter == "\t" else letter
                )
            self.press(Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
        return self

    def paste(self, text, at=(0, 0)):
        QApplication.clipboard().setText(text)
        return self.select(*at).press(Qt.Key.Key_V)

    def cells(self):
        table = self.grid.dataset.table
        return {
            column.name: [column.cell(row) for row in range(table.rows)] for column in table.columns
        }

    def text(self, within=None):
        """All that can be read in the answer, or in another widget."""
        document, texts = QTextDocument(), []
        for label in (within or self.tab.report_view).findChildren(QLabel):
            if label.isVisible():
                rich = label.textFormat() == Qt.TextFormat.RichText
                (document.setHtml if rich else document.setPlainText)(label.text())
                texts.append(" ".join(document.toPlainText().split()))
        return "\n".join(texts)

    def message_by(self, key):
        return self.text(self.tab.form.fields[key].parentWidget())
