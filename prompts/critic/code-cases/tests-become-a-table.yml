marker:
  label: clean
  stack: python
  why: It deletes six tests, but the table asserts all that they did.
  qualification: true
note: Turn the discount tests into tables
path: pricing/test_discounts.py
before: |
  import pytest

  from pricing.discounts import discounted


  def test_none():
      assert discounted(1000, 0) == 1000


  def test_a_tenth():
      assert discounted(1000, 10) == 900


  def test_rounds_up():
      assert discounted(999, 50) == 500


  def test_free():
      assert discounted(1000, 100) == 0


  def test_negative():
      with pytest.raises(ValueError):
          discounted(1000, -1)


  def test_over_a_hundred():
      with pytest.raises(ValueError):
          discounted(1000, 101)
after: |
  import pytest

  from pricing.discounts import discounted


  @pytest.mark.parametrize(
      ("price", "percent", "expected"),
      [
          (1000, 0, 1000),
          (1000, 10, 900),
          (999, 50, 500),
          (1000, 100, 0),
      ],
  )
  def test_a_discount_lowers_the_price(price, percent, expected):
      assert discounted(price, percent) == expected


  @pytest.mark.parametrize("percent", [-1, 101])
  def test_an_impossible_discount_is_refused(percent):
      with pytest.raises(ValueError):
          discounted(1000, percent)
