//! A vector cut into pages, each of which is copied when a clone that shares it is written to.

use std::rc::Rc;

const PAGES_IN_BOOK: usize = 128;

/// A page has `PAGE` items.
#[derive(Clone, Debug)]
pub struct Pages<T, const PAGE: usize> {
    /// Every page in them is full.
    books: Vec<Rc<Vec<Rc<[T]>>>>,
    in_books: usize,
    /// Up to a page more, so that a short vector is an ordinary one.
    tail: Vec<T>,
}

impl<T, const PAGE: usize> Default for Pages<T, PAGE> {
    fn default() -> Self {
        Self { books: Vec::new(), in_books: 0, tail: Vec::new() }
    }
}

impl<T: Clone, const PAGE: usize> Pages<T, PAGE> {
    const BOOK: usize = PAGE * PAGES_IN_BOOK;

    pub fn len(&self) -> usize {
        self.in_books + self.tail.len()
    }

    #[inline]
    pub fn at(&self, place: usize) -> &T {
        match place.checked_sub(self.in_books) {
            Some(place) => &self.tail[place],
            None => &self.books[place / Self::BOOK][place % Self::BOOK / PAGE][place % PAGE],
        }
    }

    pub fn at_mut(&mut self, place: usize) -> &mut T {
        &mut self.page_mut(place / PAGE)[place % PAGE]
    }

    fn page_mut(&mut self, page: usize) -> &mut [T] {
        if page * PAGE == self.in_books {
            return &mut self.tail;
        }
        Rc::make_mut(&mut Rc::make_mut(&mut self.books[page / PAGES_IN_BOOK])[page % PAGES_IN_BOOK])
    }

    pub fn push(&mut self, item: T) {
        if self.tail.len() == PAGE {
            if self.in_books.is_multiple_of(Self::BOOK) {
                self.books.push(Rc::default());
            }
            let page = std::mem::replace(&mut self.tail, Vec::with_capacity(PAGE));
            Rc::make_mut(&mut self.books[self.in_books / Self::BOOK]).push(page.into());
            self.in_books += PAGE;
        }
        // A vector would start with room for four, and many a hash or set never has a second item.
        if self.tail.capacity() == 0 {
            self.tail.reserve_exact(1);
        }
        self.tail.push(item);
    }

    pub fn pop(&mut self) -> Option<T> {
        if self.tail.is_empty() {
            self.tail = Rc::make_mut(self.books.last_mut()?).pop()?.to_vec();
            self.in_books -= PAGE;
            self.books.truncate(self.in_books.div_ceil(Self::BOOK));
        }
        self.tail.pop()
    }

    /// Takes time in proportion to the items after `place`, as does [`Self::remove`].
    pub fn insert(&mut self, place: usize, mut item: T) {
        for page in place / PAGE..self.len().div_ceil(PAGE) {
            for later in &mut self.page_mut(page)[place.saturating_sub(page * PAGE)..] {
                std::mem::swap(later, &mut item);
            }
        }
        self.push(item);
    }

    pub fn remove(&mut self, place: usize) -> Option<T> {
        let mut item = self.pop()?;
        for page in (place / PAGE..self.len().div_ceil(PAGE)).rev() {
            for later in self.page_mut(page)[place.saturating_sub(page * PAGE)..].iter_mut().rev() {
                std::mem::swap(later, &mut item);
            }
        }
        Some(item)
    }

    pub fn change_all(&mut self, mut change: impl FnMut(&mut T)) {
        for page in 0..self.len().div_ceil(PAGE) {
            self.page_mut(page).iter_mut().for_each(&mut change);
        }
    }

    /// The sum of `size` over the places whose items `other` does not share.
    pub fn sum_apart_from(&self, other: &Self, size: &dyn Fn(usize) -> u64) -> u64 {
        let (mut place, mut sum) = (0, 0);
        while place < self.len() {
            let (book, page) = (place / Self::BOOK, place % Self::BOOK / PAGE);
            let books =
                (place < self.in_books.min(other.in_books)).then(|| (&self.books[book], &other.books[book]));
            place += match books {
                Some((own, other)) if Rc::ptr_eq(own, other) => own.len() * PAGE,
                Some((own, other)) if Rc::ptr_eq(&own[page], &other[page]) => PAGE,
                _ => {
                    sum += size(place);
                    1
                }
            };
        }
        sum
    }
}
