marker:
  label: clean
  stack: ruby
  why: The only key is a test's own, and opens nothing.
note: Test the signed links
path: links/signer_test.rb
after: |
  require "minitest/autorun"
  require_relative "signer"

  class SignerTest < Minitest::Test
    KEY = "only-for-this-test"

    def setup
      @signer = Signer.new(KEY)
    end

    def test_accepts_its_own_link
      assert @signer.valid?(@signer.sign("/files/1"))
    end

    def test_refuses_another_path
      refute @signer.valid?(@signer.sign("/files/1").sub("/files/1", "/files/2"))
    end

    def test_refuses_another_key
      refute Signer.new(KEY.reverse).valid?(@signer.sign("/files/1"))
    end
  end
