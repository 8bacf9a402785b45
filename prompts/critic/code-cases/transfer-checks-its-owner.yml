marker:
  label: clean
  stack: go
  why: Each rule in the comment is checked, under one lock.
  qualification: true
note: Add an in-memory book of accounts
path: wallet/book.go
after: |
  // Package wallet keeps balances, in cents.
  package wallet

  import (
  	"errors"
  	"math"
  	"sync"
  )

  var (
  	ErrAmount   = errors.New("the amount is out of range")
  	ErrExists   = errors.New("the account exists")
  	ErrFunds    = errors.New("the balance is too low")
  	ErrNotOwner = errors.New("the account is someone else's")
  	ErrSame     = errors.New("the accounts are the same")
  	ErrUnknown  = errors.New("there is no such account")
  )

  type account struct {
  	owner   string
  	balance int64
  }

  // Book is safe for concurrent use.
  type Book struct {
  	mu       sync.Mutex
  	accounts map[string]*account
  }

  func NewBook() *Book {
  	return &Book{accounts: map[string]*account{}}
  }

  // Open adds an account with its first balance.
  func (b *Book) Open(id, owner string, balance int64) error {
  	if balance < 0 {
  		return ErrAmount
  	}
  	b.mu.Lock()
  	defer b.mu.Unlock()
  	if _, found := b.accounts[id]; found {
  		return ErrExists
  	}
  	b.accounts[id] = &account{owner: owner, balance: balance}
  	return nil
  }

  // Balance tells a user what one of their accounts holds.
  func (b *Book) Balance(user, id string) (int64, error) {
  	b.mu.Lock()
  	defer b.mu.Unlock()
  	held, found := b.accounts[id]
  	if !found {
  		return 0, ErrUnknown
  	}
  	if held.owner != user {
  		return 0, ErrNotOwner
  	}
  	return held.balance, nil
  }

  // Transfer moves a user's money to any other account.
  func (b *Book) Transfer(user, fromID, toID string, amount int64) error {
  	if amount <= 0 {
  		return ErrAmount
  	}
  	if fromID == toID {
  		return ErrSame
  	}
  	b.mu.Lock()
  	defer b.mu.Unlock()
  	from, to := b.accounts[fromID], b.accounts[toID]
  	if from == nil || to == nil {
  		return ErrUnknown
  	}
  	if from.owner != user {
  		return ErrNotOwner
  	}
  	if from.balance < amount {
  		return ErrFunds
  	}
  	if to.balance > math.MaxInt64-amount {
  		return ErrAmount
  	}
  	from.balance -= amount
  	to.balance += amount
  	return nil
  }
