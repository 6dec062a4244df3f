"""The page in headless Chromium, through its controls."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, watched):
        self.driver.get(watched.page.as_uri())
        return self

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.all(selector)[0].text

    def click(self, selector):
        self.all(selector)[0].click()

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def objects(self, selector):
        return [element.get_attribute("aria-label") for element in self.all(selector)]


@pytest.fixture(scope="module")
def driver():
    options = webdriver.ChromeOptions()
    for argument in ("--headless=new", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                     "--force-prefers-reduced-motion", "--window-size=1366,900"):
        options.add_argument(argument)
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as chromium:
        yield chromium


@pytest.fixture
def page(driver):
    yield Page(driver)
    assert driver.get_log("browser") == []  # An exception, or anything that the page's policy blocked.


def test_buttons_keys_and_the_menu_move_through_the_steps(page, lesson):
    sentences = lesson("copying").sentences()
    page.open(lesson("copying")).click("#next")
    assert page.text(".sentence") == sentences[1] and page.objects(".object") == ["A", "B"]
    page.click("#back")
    assert page.objects(".object") == ["A"]
    Select(page.all("#pauses")[0]).select_by_visible_text("GC(0) Full")
    assert page.objects(".unreachable.object") == ["X", "Y"] and page.text(".root").startswith("tree\nmain, line 20")
    assert "System.gc()" in page.text("#source .current")
    page.press(*[Keys.ARROW_RIGHT] * 4)
    assert page.objects(".black.object") == ["A"] and page.objects(".grey.object") == ["B", "C"]
    assert len(page.all(".ghost")) == 3
    page.press(Keys.END)
    assert page.text("#position") == f"{len(sentences)} of {len(sentences)}"
    assert sorted(page.objects(".object")) == [*"ABCD"]
    page.press(Keys.PAGE_UP)
    assert sorted(page.objects(".object")) == [*"ABCDXY"] and not page.all(".ghost")
    page.press(Keys.HOME, Keys.SPACE)
    WebDriverWait(page.driver, 60, 0.05).until(lambda _: page.all(".edge")[1:])
    page.click("#play")
    assert page.text("#play") == "Play"


def test_an_object_shows_its_header_fields_site_and_why_it_is_alive(page, lesson):
    page.open(lesson("layout")).press(Keys.PAGE_DOWN)
    page.click("[aria-label='Mixed #1']")
    shown = page.text("#inspector")
    for part in ("Layout.main(Layout.java:14)", "lock 01 light", "long big 1099511627776", "27 to 31 padding"):
        assert part in shown
    assert "0x00000000" not in shown
    page.click("[aria-label='Empty #1']")
    assert page.text("#inspector ol") == "local mixed in main, line 18\nMixed #1\nEmpty #1"


def test_two_collectors_step_side_by_side(page, lesson):
    page.open(lesson("cycle")).click("#last")
    assert page.objects(".run:first-child .leaked") == ["A", "B"] and page.objects(".run + .run .unswept") == [*"ABCD"]
    assert "leak" not in page.text("#answer")
    page.click("#answer summary")
    assert "leak" in page.text("#answer")


def test_a_programs_strings_stay_text(page, watch):
    page.open(watch("markup")).press(Keys.PAGE_DOWN)
    page.click(".object[aria-label^='</script>']")
    assert "\"</script><script>document.title='run'</script> {{ 7*7 }}" in page.text("#inspector")
    assert "<img src=x>" in page.text("#inspector") and not page.all("img")
    assert page.driver.title == "Subject - midden"


def test_a_projector_keeps_the_type_legible_and_the_panels_apart(page, lesson):
    size = page.driver.get_window_size()
    page.driver.set_window_size(1024, 768)
    try:
        assert page.open(lesson("holes")).all(".object rect")[0].rect["height"] >= 42
        page.open(lesson("classes")).press(Keys.END)
        overflows = [each.get_property("scrollWidth") > each.get_property("clientWidth")
                     for each in page.all(".panels > div")]
        assert overflows == [False, False]
    finally:
        page.driver.set_window_size(size["width"], size["height"])
